/*
 * The C side of FilesIT.
 *
 *   files checkpoint PATH   does what examples/Checkpoint.java does
 *   files exchange FROM TO  checks the matrix that FileTrials wrote, and writes the same anew
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS_PER_RUN = 10, ROWS = 37, COLUMNS = 41, CYCLE = 3, MATRIX_OFFSET = 5 };

static int rank, ranks;

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "rank %d: wrong %s\n", rank, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static MPI_File open_file(const char *path, int modes) {
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, path, modes, MPI_INFO_NULL, &file);
  return file;
}

/* Each rank has a slab along the last axis, unlike those of the Java program. */
static void checkpoint(const char *path) {
  int sizes[] = {50, 60, 70}, starts[] = {0, 0, 70 * rank / ranks};
  int lengths[] = {50, 60, 70 * (rank + 1) / ranks - starts[2]};
  int count = lengths[0] * lengths[1] * lengths[2];
  int64_t header[] = {50, 60, 70, 0};
  double *cells = calloc(count, sizeof *cells);
  MPI_Datatype slab;
  MPI_Type_create_subarray(3, sizes, lengths, starts, MPI_ORDER_C, MPI_DOUBLE, &slab);
  MPI_Type_commit(&slab);

  int restarts = access(path, F_OK) == 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File file = open_file(path, MPI_MODE_CREATE | MPI_MODE_RDWR);
  if (restarts) {
    MPI_File_read_at_all(file, 0, header, 4, MPI_INT64_T, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, sizeof header, MPI_DOUBLE, slab, "native", MPI_INFO_NULL);
    MPI_File_read_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
  }
  for (int cell = 0; cell < count; cell++) {
    double number = cell / lengths[2] * sizes[2] + starts[2] + cell % lengths[2];
    require(cells[cell] == header[3] * number, "cell");
    cells[cell] += STEPS_PER_RUN * number;
  }
  header[3] += STEPS_PER_RUN;
  MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
  MPI_File_write_at_all(file, 0, header, rank == 0 ? 4 : 0, MPI_INT64_T, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, sizeof header, MPI_DOUBLE, slab, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Type_free(&slab);
  free(cells);
}

/* A matrix of ints in Fortran's order and in external32, whose rows are dealt out in cycles. */
static void exchange(const char *from, const char *to) {
  int sizes[] = {ROWS, COLUMNS}, ways[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE};
  int blocks[] = {CYCLE, MPI_DISTRIBUTE_DFLT_DARG}, grid[] = {ranks, 1};
  int own[ROWS * COLUMNS], got[ROWS * COLUMNS], count = 0;
  for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
    if (cell % ROWS / CYCLE % ranks == rank) {
      own[count++] = cell;
    }
  }
  MPI_Datatype share;
  MPI_Type_create_darray(ranks, rank, 2, sizes, ways, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT,
                         &share);
  MPI_Type_commit(&share);

  MPI_File file = open_file(from, MPI_MODE_RDONLY);
  MPI_File_set_view(file, MATRIX_OFFSET, MPI_INT, share, "external32", MPI_INFO_NULL);
  MPI_File_read_all(file, got, count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  require(memcmp(own, got, count * sizeof *own) == 0, "matrix");

  file = open_file(to, MPI_MODE_CREATE | MPI_MODE_WRONLY);
  MPI_File_set_view(file, MATRIX_OFFSET, MPI_INT, share, "external32", MPI_INFO_NULL);
  MPI_File_write_all(file, own, count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Type_free(&share);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  if (argc == 3 && strcmp(argv[1], "checkpoint") == 0) {
    checkpoint(argv[2]);
  } else {
    require(argc == 4 && strcmp(argv[1], "exchange") == 0, "arguments");
    exchange(argv[2], argv[3]);
  }
  MPI_Finalize();
  return 0;
}
