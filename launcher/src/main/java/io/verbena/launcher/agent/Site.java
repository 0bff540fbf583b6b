package io.verbena.launcher.agent;

import io.verbena.launcher.rank.ControlMessage;
import java.io.InputStream;

/** A host's agent, as the launcher sees it. Any thread may call. */
public interface Site {
  // A rank's streams.
  int OUT = 1;
  int ERROR = 2;

  /** The launcher, as an agent sees it. Any thread may call, and no call waits for long. */
  interface Launcher {
    void hear(ControlMessage message);

    /** Takes over a rank's standard output or error. */
    void attach(int rank, int stream, InputStream pipe);
  }

  /** Returns at once. The agent says READY when it can start its ranks, or FAIL. */
  void prepare();

  /** Never waits for long. */
  void send(ControlMessage message);

  /** After a STOP: returns once the ranks are gone, or out of reach. */
  void awaitStop() throws InterruptedException;
}
