"""Shuffles pairs in a running Spark JVM once its input closes, and prints their count and hash."""
import sys
import zlib

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway

gateway = launch_gateway()
context = gateway.jvm.JavaSparkContext(gateway.jvm.org.apache.spark.SparkContext.getOrCreate())
spark = SparkContext(gateway=gateway, jsc=context, conf=SparkConf(_jconf=context.getConf()))
print("ready", flush=True)
sys.stdin.read()


def fold(pairs):
    rows = total = 0
    for key, value in pairs:
        rows += 1
        total += zlib.crc32(value.encode(), key)
    yield rows, total


tasks = (
    spark.range(int(sys.argv[1]), numSlices=32)
    .map(lambda n: (n * 2654435761 % 5000000, "item-%d" % (n % 300000)))
    .partitionBy(200)
    .mapPartitions(fold)
    .collect()
)
print(sum(rows for rows, _ in tasks))
print(sum(total for _, total in tasks) % 2**64, flush=True)
