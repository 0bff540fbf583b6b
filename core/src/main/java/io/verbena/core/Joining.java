package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Launch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call that joins a communicator's group to ranks of another job, or parts them. */
final class Joining {
  private final CoreCommunicator group;
  private final String call;

  Joining(CoreCommunicator group, String call) {
    this.group = group;
    this.call = call;
  }

  Communicator spawn(List<Launch> programs, int root) {
    throw group.refuse(ErrorKind.SPAWN, "jobs cannot be joined", call);
  }

  Communicator accept(@Nullable String port, int root) {
    throw group.refuse(ErrorKind.PORT, "jobs cannot be joined", call);
  }

  Communicator connect(@Nullable String port, int root) {
    throw group.refuse(ErrorKind.PORT, "jobs cannot be joined", call);
  }

  void disconnect() {
    group.barrier();
    group.close();
  }
}
