/* Between collective.c, which runs and checks any collective, and calls.c, which spells each. */
#ifndef COLLECTIVE_H
#define COLLECTIVE_H

#include "workbench.h"

/* As CollectiveCall.java has them. */
typedef enum { AMONG_ALL, FROM_ROOT, TO_ROOT, ALONG, AROUND } Flow;
typedef enum { ONE, SUM, EACH, SIDES } Share;

/* The arguments that a call may need. The arrays describe equal blocks. */
typedef struct {
  char *out, *in;
  int *counts, *places, *byte_places;
  MPI_Datatype *types;
  MPI_Comm other; /* the ranks in reverse for ALONG, and their ring for AROUND */
} Arguments;

typedef struct {
  const char *name;
  Flow flow;
  Share given, gotten;
  void (*call)(const Arguments *with, int turn);
} Collective;

/* It ends with an entry that has no name. */
extern const Collective collectives[];

#endif
