package dev.cistern.client.write;

/**
 * One run of one producer.
 *
 * @param attempt unique among all attempts of the shuffle id, whatever their producer
 */
public record AttemptSpec(int shuffle, int producers, int partitions, int producer, long attempt) {}
