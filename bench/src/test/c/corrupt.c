/* Linked into the twin, it flips the last bit that some calls deliver if CORRUPT is set. */
#include <mpi.h>
#include <stdlib.h>

static int spoil(int result, void *buffer, int count, MPI_Datatype type) {
  int size;
  MPI_Type_size(type, &size);
  if (count > 1 && getenv("CORRUPT") != NULL) {
    ((char *)buffer)[count * size - 1] ^= 1;
  }
  return result;
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status) {
  return spoil(PMPI_Recv(buffer, count, type, source, tag, comm, status), buffer, count, type);
}

int MPI_Allreduce(const void *data, void *sums, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return spoil(PMPI_Allreduce(data, sums, count, type, op, comm), sums, count, type);
}

/* No halo arrives. */
int MPI_Startall(int count, MPI_Request *requests) {
  return getenv("CORRUPT") != NULL ? MPI_SUCCESS : PMPI_Startall(count, requests);
}
