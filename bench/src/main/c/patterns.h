/* The twin of Buffer.java: the data that proves that a message has arrived. */
#ifndef PATTERNS_H
#define PATTERNS_H

#include "workbench.h"

/* A seed's pattern: whole numbers as doubles, so that sums are exact, then odd bytes. */
double word_of(int seed, size_t index);
void fill(char *buffer, size_t size, int seed);
void check(const char *buffer, size_t size, int seed);
void check_word(const char *buffer, size_t index, double expected);

/* The same for each of so many messages in a row. */
void fill_slots(char *buffer, int slots, int seed);
void check_slots(const char *buffer, int slots, int seed);

/* These write or read the first word of every cache line, and are timed. */
void stamp(char *buffer, size_t size, uint64_t word);
bool has_stamp(const char *buffer, size_t size, uint64_t word);
void check_stamp(const char *buffer, size_t size, uint64_t word);

/* To stand for a prepare or a verify. */
void no_data(int seed);

#endif
