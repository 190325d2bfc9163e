"""A Spark job that takes one step for each line added to the file `steps`, and prints each step's result."""
import os
import time

from pyspark.sql import DataFrame, SparkSession

ROWS = 400_000
spark = SparkSession.builder.getOrCreate()
held = {}


def write():
    """Runs a map stage. Half of its rows go to one of 16 partitions."""
    rows = spark.range(0, ROWS, 1, 8).selectExpr("id", "if(id % 2 = 0, 0, id) AS key", "xxhash64(id) AS noise")
    shuffled = rows.repartition(16, "key")._jdf
    # Adaptive execution runs the map stage in order to plan the next one.
    held["rows"] = DataFrame(spark._jsparkSession.createDataFrame(shuffled.rdd(), shuffled.schema()), spark)
    return "written"


def read():
    count, total = held["rows"].selectExpr("count(*)", "sum(id)").first()
    return "right" if (count, total) == (ROWS, sum(range(ROWS))) else "wrong"


def pause(folder):
    """A whole shuffle, whose later map tasks make the file `halfway` and wait for the file `resume`."""
    def rows(task):
        if task >= 4:
            open(os.path.join(folder, "halfway"), "w").close()
            while not os.path.exists(os.path.join(folder, "resume")):
                time.sleep(0.1)
        return ((number, number) for number in range(task, ROWS, 8))

    total = spark.sparkContext.parallelize(range(8), 8).flatMap(rows).partitionBy(8).values().sum()
    return "right" if total == sum(range(ROWS)) else "wrong"


steps = open("steps")
launcher = os.getppid()
while os.getppid() == launcher:
    line = steps.readline()
    if not line:
        time.sleep(0.1)
        continue
    step, *arguments = line.rstrip("\n").split(" ", 1)
    print({"write": write, "read": read, "pause": pause}[step](*arguments), flush=True)
