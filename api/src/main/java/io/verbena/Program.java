package io.verbena;

/** What each rank of a job runs. */
@FunctionalInterface
public interface Program {
  void run(Communicator world) throws Exception;
}
