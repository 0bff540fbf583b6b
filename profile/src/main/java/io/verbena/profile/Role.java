package io.verbena.profile;

import io.verbena.Window;
import java.lang.reflect.Method;
import java.util.Set;

/** What a method of the API does, as far as a profile cares. Its forms all share one name. */
enum Role {
  /** Too short to be worth timing. */
  ACCESSOR(
      "equals hashCode toString rank size group isInter remoteGroup self job world parent compare topology name"
          + " setName info setInfo attribute setAttribute errorHandler setErrorHandler objects"
          + " async persistent with allowing serializing flavor memory memoryOf bytes"
          + " displacementUnit status isActive programNumber universeSize hostName explain"
          + " requestOf packPart unpackPart"),
  SEND("send"),
  RECEIVE("receive receiveAsync"),
  EXCHANGE("sendReceive sendReceiveReplace"),
  PROBE("probe matchedProbe"),
  BROADCAST("broadcast"),
  GATHER("gather gatherv"),
  SCATTER("scatter scatterv"),
  ALL_GATHER("allGather allGatherv"),
  ALL_TO_ALL("allToAll allToAllv"),
  NEIGHBOUR_GATHER("neighbourAllGather neighbourAllGatherv"),
  NEIGHBOUR_TO_ALL("neighbourAllToAll neighbourAllToAllv"),
  REDUCTION(
      "reduce allReduce allReduceDouble allReduceLong allReduceInt reduceScatter reduceScatterv scan"
          + " exclusiveScan"),
  /** A collective that moves none of the program's data. */
  MEETING(
      "barrier duplicate duplicateAsync split splitByHost create createInter merge spawn accept"
          + " connect disconnect withTopology withEdges subGrid allocateWindow"
          + " allocateSharedWindow createWindow createDynamicWindow agree agreeAsync shrink"
          + " shrinkAsync fence finish"),
  PUT(
      "put accumulate getAccumulate fetchAndOp compareAndSwap fetchAndAdd fetchAndOpLong"
          + " compareAndSwapLong"),
  GET("get"),
  OTHER("");

  /** Nobody leaves these before all have come. */
  private static final Set<String> TOGETHER =
      Set.of(
          "barrier",
          "allReduce",
          "allReduceDouble",
          "allReduceLong",
          "allReduceInt",
          "allGather",
          "allToAll",
          "duplicate",
          "split",
          "splitByHost",
          "fence",
          "finish");

  private final String names;

  Role(String names) {
    this.names = " " + names + " ";
  }

  static Role of(Method method) {
    String name = method.getName();
    if (name.equals("close") && method.getDeclaringClass() == Window.class) {
      return MEETING;
    }
    if (name.equals("get") && method.getParameterCount() == 0) {
      return OTHER;
    }
    for (Role role : values()) {
      if (role.names.contains(" " + name + " ")) {
        return role;
      }
    }
    return OTHER;
  }

  static boolean isLeftTogether(Method method) {
    return TOGETHER.contains(method.getName());
  }

  boolean isCollective() {
    return compareTo(BROADCAST) >= 0 && compareTo(MEETING) <= 0;
  }

  boolean receives() {
    return this == RECEIVE || this == EXCHANGE || this == PROBE;
  }
}
