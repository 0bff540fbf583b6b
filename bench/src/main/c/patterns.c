#include "patterns.h"

#include <string.h>

enum { LINE = 64 };

double word_of(int seed, size_t index) { return seed * 1000003.0 + index; }

static char byte_of(int seed, size_t offset) { return (char)(seed + offset); }

void fill(char *buffer, size_t size, int seed) {
  for (size_t i = 0; i < size / 8; i++) {
    double word = word_of(seed, i);
    memcpy(buffer + 8 * i, &word, 8);
  }
  for (size_t i = size / 8 * 8; i < size; i++) {
    buffer[i] = byte_of(seed, i);
  }
}

void check_word(const char *buffer, size_t index, double expected) {
  if (memcmp(buffer + 8 * index, &expected, 8) != 0) {
    fail("wrong data at byte", 8 * index);
  }
}

void check(const char *buffer, size_t size, int seed) {
  for (size_t i = 0; i < size / 8; i++) {
    check_word(buffer, i, word_of(seed, i));
  }
  for (size_t i = size / 8 * 8; i < size; i++) {
    if (buffer[i] != byte_of(seed, i)) {
      fail("wrong data at byte", i);
    }
  }
}

void fill_slots(char *buffer, int slots, int seed) {
  for (int slot = 0; slot < slots; slot++) {
    fill(buffer + slot * bytes, bytes, seed);
  }
}

void check_slots(const char *buffer, int slots, int seed) {
  for (int slot = 0; slot < slots; slot++) {
    check(buffer + slot * bytes, bytes, seed);
  }
}

void stamp(char *buffer, size_t size, uint64_t word) {
  for (size_t at = 0; at + 8 <= size; at += LINE) {
    memcpy(buffer + at, &word, 8);
  }
}

bool has_stamp(const char *buffer, size_t size, uint64_t word) {
  uint64_t difference = 0;
  for (size_t at = 0; at + 8 <= size; at += LINE) {
    uint64_t found;
    memcpy(&found, buffer + at, 8);
    difference |= found ^ word;
  }
  return difference == 0;
}

void check_stamp(const char *buffer, size_t size, uint64_t word) {
  if (!has_stamp(buffer, size, word)) {
    fail("wrong data in round", word);
  }
}

void no_data(int seed) { (void)seed; }
