package dev.cistern.spark.task;

import dev.cistern.spark.shim.SparkShim;
import java.util.function.Supplier;
import org.apache.spark.Aggregator;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.util.collection.ExternalSorter;
import scala.Option;
import scala.Product2;
import scala.collection.Iterator;

/** Combines and sorts the fetched records, if the dependency asks for that. */
final class CisternShuffleReader<K, V, C> implements ShuffleReader<K, C> {
  private final ShuffleDependency<K, V, C> dependency;
  private final TaskContext context;
  private final Supplier<Iterator<?>> fetch;

  CisternShuffleReader(
      ShuffleDependency<K, V, C> dependency, TaskContext context, Supplier<Iterator<?>> fetch) {
    this.dependency = dependency;
    this.context = context;
    this.fetch = fetch;
  }

  @Override
  public Iterator<Product2<K, C>> read() {
    Iterator<?> fetched = fetch.get();
    if (dependency.aggregator().isEmpty() && dependency.keyOrdering().isEmpty()) {
      return pairs(fetched);
    }
    return new InterruptibleIterator<>(context, sorted(combined(fetched)));
  }

  private Iterator<Product2<K, C>> combined(Iterator<?> fetched) {
    if (dependency.aggregator().isEmpty()) {
      return pairs(fetched);
    }
    Aggregator<K, V, C> aggregator = dependency.aggregator().get();
    return pairs(
        dependency.mapSideCombine()
            ? aggregator.combineCombinersByKey(CisternShuffleReader.<K, C>pairs(fetched), context)
            : aggregator.combineValuesByKey(CisternShuffleReader.<K, V>pairs(fetched), context));
  }

  private Iterator<Product2<K, C>> sorted(Iterator<Product2<K, C>> records) {
    if (dependency.keyOrdering().isEmpty()) {
      return records;
    }
    ExternalSorter<K, C, C> sorter =
        SparkShim.sorter(
            context,
            Option.empty(),
            Option.empty(),
            dependency.keyOrdering(),
            dependency.serializer());
    return sorter.insertAllAndUpdateMetrics(records);
  }

  /** Only the dependency knows what types its serializer was given. */
  @SuppressWarnings("unchecked")
  private static <A, B> Iterator<Product2<A, B>> pairs(Iterator<?> records) {
    return (Iterator<Product2<A, B>>) records;
  }
}
