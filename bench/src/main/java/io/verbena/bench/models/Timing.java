package io.verbena.bench.models;

/** The time of one message of a size. */
record Timing(long bytes, double micros) {}
