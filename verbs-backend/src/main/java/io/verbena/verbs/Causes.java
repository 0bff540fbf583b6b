package io.verbena.verbs;

import io.verbena.linux.Linux;
import io.verbena.linux.ProcFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Words for what can go wrong, with the remedy where there is one. */
final class Causes {
  private static final int NOT_PERMITTED = 1;
  private static final int OUT_OF_MEMORY = 12;
  private static final int NETWORK_UNREACHABLE = 101;
  private static final int TIMED_OUT = 110;
  private static final int HOST_UNREACHABLE = 113;

  private Causes() {}

  static String ofCall(String function, int errno) {
    return function
        + " failed: "
        + switch (errno) {
          case NOT_PERMITTED, OUT_OF_MEMORY -> Linux.describeError(-errno) + "; " + ofLockLimit();
          case NETWORK_UNREACHABLE, TIMED_OUT, HOST_UNREACHABLE ->
              "no route leads to that GID; check the network, or choose another with --gid-index";
          default -> Linux.describeError(-errno);
        };
  }

  static String ofLockLimit() {
    return "ulimit -l is "
        + lockLimit()
        + ", and 8192 or more is advised: raise it, as with memlock in /etc/security/limits.conf";
  }

  /** As {@code ulimit -l} shows it, in KiB. */
  static String lockLimit() {
    try {
      long limit = ProcFiles.lockLimit();
      return limit == ProcFiles.UNLIMITED ? "unlimited" : Long.toString(limit >> 10);
    } catch (IOException e) {
      return "unknown";
    }
  }

  static String ofCompletion(int status, int vendorError) {
    return switch (status) {
          case Abi.RETRIES_EXCEEDED -> "it does not answer: its process or the network has failed";
          case Abi.REMOTE_ACCESS_ERROR -> "its device denied access to memory";
          case Abi.REMOTE_INVALID_REQUEST -> "its device rejected a request";
          case Abi.REMOTE_OPERATION_ERROR -> "its device could not carry out a request";
          case Abi.LOCAL_PROTECTION_ERROR -> "the local device denied access to memory";
          case Abi.LOCAL_LENGTH_ERROR -> "a message was too long for the local device";
          case Abi.FLUSHED -> "the connection has broken down";
          default -> "a work request failed";
        }
        + " (completion status "
        + status
        + ", vendor error "
        + vendorError
        + ")";
  }

  /** Null if the event tells of nothing that harms a connection. */
  static @Nullable String ofEvent(int type) {
    return switch (type) {
      case Abi.COMMUNICATION_ESTABLISHED,
          Abi.SQ_DRAINED,
          Abi.PATH_MIGRATED,
          Abi.PORT_ACTIVE,
          Abi.PKEY_CHANGE,
          Abi.SM_CHANGE,
          Abi.SRQ_LIMIT_REACHED,
          Abi.CLIENT_REREGISTER ->
          null;
      case Abi.QP_FATAL, Abi.LAST_WQE_REACHED -> "the connection has broken down";
      case Abi.QP_REQUEST_ERROR -> "it sent a request that the local device rejected";
      case Abi.QP_ACCESS_ERROR -> "it tried to reach memory that is not exposed";
      case Abi.PATH_MIGRATION_ERROR -> "the path to it has failed";
      case Abi.CQ_ERROR -> "the completion queue has failed";
      case Abi.SRQ_ERROR -> "the shared receive queue has failed";
      case Abi.DEVICE_FATAL -> "the local device has failed";
      case Abi.PORT_ERROR -> "the local port went down";
      case Abi.LID_CHANGE -> "the local port's LID has changed";
      case Abi.GID_CHANGE -> "the local port's GID has changed";
      default -> "the local device reported the unknown event " + type;
    };
  }
}
