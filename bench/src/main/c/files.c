/* The benchmarks of files. They mirror FileExercise.java, with pread and pwrite for its channel. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "patterns.h"

enum { FILE_BLOCK = 64, BOX_EDGE = 64, BOX_PLANE = BOX_EDGE * BOX_EDGE * 8 };

static MPI_File file;
static int descriptor; /* of the same file */
static char *data;
static size_t run; /* the doubles that a rank has in a row, before the next rank's */

static void require(int result) {
  if (result != MPI_SUCCESS) {
    fail("a call on the file has failed with code", result);
  }
}

static void open_file(size_t run_doubles, MPI_Offset displacement, MPI_Datatype file_type) {
  char path[64];
  int owner = getpid();
  MPI_Bcast(&owner, 1, MPI_INT, 0, WORLD);
  snprintf(path, sizeof path, "verbena-bench-%d.tmp", owner);
  int modes = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
  require(MPI_File_open(WORLD, path, modes, MPI_INFO_NULL, &file));
  descriptor = open(path, O_RDWR);
  if (file_type != MPI_DOUBLE) {
    MPI_Type_commit(&file_type);
  }
  require(MPI_File_set_view(file, displacement, MPI_DOUBLE, file_type, "native", MPI_INFO_NULL));
  if (file_type != MPI_DOUBLE) {
    MPI_Type_free(&file_type);
  }
  run = run_doubles;
  data = buffer_for(1);
}

static void close_file(void) {
  close(descriptor);
  MPI_File_close(&file);
}

static void open_interleaved(void) {
  MPI_Datatype blocks;
  MPI_Type_vector(bytes / FILE_BLOCK, FILE_BLOCK / 8, ranks * FILE_BLOCK / 8, MPI_DOUBLE, &blocks);
  open_file(FILE_BLOCK / 8, rank * FILE_BLOCK, blocks);
}

static void open_box(void) {
  int planes = bytes / BOX_PLANE;
  int sizes[] = {planes, BOX_EDGE, BOX_EDGE * ranks}, subsizes[] = {planes, BOX_EDGE, BOX_EDGE};
  int starts[] = {0, 0, BOX_EDGE * rank};
  MPI_Datatype box;
  MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &box);
  open_file(BOX_EDGE, 0, box);
}

static void open_contiguous(void) { open_file(count, rank * bytes, MPI_DOUBLE); }

static size_t in_file(size_t index) { return (index / run * ranks + rank) * run + index % run; }

static size_t in_slice(size_t index) { return rank * (bytes / 8) + index; }

static void fill_words(int seed, size_t (*place)(size_t)) {
  for (size_t i = 0; i < bytes / 8; i++) {
    double word = word_of(seed, place(i));
    memcpy(data + 8 * i, &word, 8);
  }
}

static void check_words(int seed, size_t (*place)(size_t)) {
  for (size_t i = 0; i < bytes / 8; i++) {
    check_word(data, i, word_of(seed, place(i)));
  }
}

static void plain_write(void) {
  if (pwrite(descriptor, data, bytes, rank * bytes) != (ssize_t)bytes) {
    fail("a short write at byte", rank * bytes);
  }
}

static void plain_read(void) {
  if (pread(descriptor, data, bytes, rank * bytes) != (ssize_t)bytes) {
    fail("a short read at byte", rank * bytes);
  }
}

static void write_prepare(int seed) { fill_words(seed, in_file); }

static void write_verify(int seed) {
  memset(data, 0, bytes);
  plain_read();
  check_words(seed, in_slice);
}

static void read_prepare(int seed) {
  fill_words(seed, in_slice);
  plain_write();
  memset(data, 0, bytes);
}

static void read_verify(int seed) { check_words(seed, in_file); }

static void write_all(void) {
  require(MPI_File_write_at_all(file, 0, data, count, type, MPI_STATUS_IGNORE));
}

static void read_all(void) {
  require(MPI_File_read_at_all(file, 0, data, count, type, MPI_STATUS_IGNORE));
}

static void write_own(void) {
  require(MPI_File_write_at(file, 0, data, count, type, MPI_STATUS_IGNORE));
}

static void read_own(void) {
  require(MPI_File_read_at(file, 0, data, count, type, MPI_STATUS_IGNORE));
}

#define ACCESS(...) {__VA_ARGS__, .close = close_file}

const Benchmark file_benchmarks[] = {
    ACCESS("writeall", open_interleaved, write_prepare, write_all, write_verify),
    ACCESS("readall", open_interleaved, read_prepare, read_all, read_verify),
    ACCESS("subarray", open_box, write_prepare, write_all, write_verify),
    ACCESS("filewrite", open_contiguous, write_prepare, write_own, write_verify),
    ACCESS("channelwrite", open_contiguous, write_prepare, plain_write, write_verify),
    ACCESS("fileread", open_contiguous, read_prepare, read_own, read_verify),
    ACCESS("channelread", open_contiguous, read_prepare, plain_read, read_verify),
    {0},
};
