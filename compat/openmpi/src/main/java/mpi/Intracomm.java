package mpi;

import io.verbena.Communicator;
import io.verbena.DistributedGraph;
import io.verbena.ErrorKind;
import io.verbena.Launch;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.Topology;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. Any thread may call, and buffers are lent, as on {@link Comm}. */
public class Intracomm extends Comm {
  Intracomm(Errhandler handler) {
    super(handler);
  }

  static Intracomm predefined(String name) {
    Intracomm comm = new Intracomm(MPI.ERRORS_ARE_FATAL);
    comm.labels.setName(name);
    return comm;
  }

  @Override
  Intracomm blank() {
    return new Intracomm(errors.handler);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.dupWithInfo(info);
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm clone() {
    return (Intracomm) super.clone();
  }

  private Intracomm plain(@Nullable Communicator made) {
    return standingFor(new Intracomm(errors.handler), made);
  }

  public final Intracomm split(int colour, int key) throws MPIException {
    try {
      return plain(
          Refusal.renaming(ErrorKind.COMMUNICATOR, MPI.ERR_ARG, () -> open().split(colour, key)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    try {
      if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
        throw new Refusal(
            MPI.ERR_ARG, "the type " + splitType + " is neither TYPE_SHARED nor UNDEFINED");
      }
      try (Communicator ordered = open().split(splitType == TYPE_SHARED ? 0 : MPI.UNDEFINED, key)) {
        return plain(ordered == null ? null : ordered.splitByHost());
      }
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Intracomm create(Group group) throws MPIException {
    try {
      return plain(
          Refusal.renaming(
              ErrorKind.COMMUNICATOR, MPI.ERR_GROUP, () -> open().create(Group.of(group))));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    try {
      return plain(
          Refusal.renaming(
              ErrorKind.COMMUNICATOR,
              MPI.ERR_GROUP,
              () -> open().createGroup(Group.of(group), tag)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  // Topologies. Ranks keep their order, which MPI allows whatever reorder says.

  private @Nullable Communicator with(Topology topology) {
    return Refusal.renaming(ErrorKind.TOPOLOGY, MPI.ERR_ARG, () -> open().withTopology(topology));
  }

  /** This rank's place in a topology of so many ranks, or {@link MPI#UNDEFINED}. */
  final int placeAmong(int ranks, int errorClass) {
    if (ranks > open().size()) {
      throw new Refusal(errorClass, "it needs " + ranks + " ranks, but there are " + open().size());
    }
    return open().rank() < ranks ? open().rank() : MPI.UNDEFINED;
  }

  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    try {
      return standingFor(new CartComm(errors.handler), with(CartComm.gridOf(dims, periods)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    try {
      return standingFor(
          new GraphComm(errors.handler, false), with(GraphComm.graphOf(index, edges)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return createDistGraph(sources, degrees, destinations, null, info, reorder);
  }

  public final GraphComm createDistGraph(
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights,
      Info info,
      boolean reorder)
      throws MPIException {
    try {
      Communicator made =
          open().withEdges(GraphComm.edgesOf(sources, degrees, destinations, weights));
      return standingFor(new GraphComm(errors.handler, weights != null), made);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
  }

  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destWeights,
      Info info,
      boolean reorder)
      throws MPIException {
    try {
      int[] from = Refusal.all(sources);
      int[] to = Refusal.all(destinations);
      boolean isWeighted = sourceWeights != null || destWeights != null;
      DistributedGraph graph =
          isWeighted
              ? DistributedGraph.of(
                  from,
                  Refusal.first(from.length, sourceWeights, "weights"),
                  to,
                  Refusal.first(to.length, destWeights, "weights"))
              : DistributedGraph.of(from, to);
      return standingFor(new GraphComm(errors.handler, isWeighted), with(graph));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  // Scans.

  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = Buffers.result(recvbuf, count, type);
      open()
          .scan(
              own(sendbuf, count, type, result), result, Op.of(op, type, count, sendbuf, recvbuf));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    scan(null, buf, count, type, op);
  }

  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = exclusive(sendbuf, recvbuf, count, type);
      open()
          .exclusiveScan(
              own(sendbuf, count, type, result), result, Op.of(op, type, count, sendbuf, recvbuf));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    exScan(null, buf, count, type, op);
  }

  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public final Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = Buffers.result(recvbuf, count, type);
      return request(
          open()
              .async()
              .scan(
                  own(sendbuf, count, type, result),
                  result,
                  Op.of(op, type, count, sendbuf, recvbuf)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) buf, count, type, op);
  }

  public final Request iScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan(null, buf, count, type, op);
  }

  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public final Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = exclusive(sendbuf, recvbuf, count, type);
      return request(
          open()
              .async()
              .exclusiveScan(
                  own(sendbuf, count, type, result),
                  result,
                  Op.of(op, type, count, sendbuf, recvbuf)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) buf, count, type, op);
  }

  public final Request iExScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan(null, buf, count, type, op);
  }

  /** Rank 0 gets nothing from an exclusive scan, so unless it is in place it needs no buffer. */
  private Span exclusive(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type) {
    return sendbuf != null && open().rank() == 0
        ? Span.empty()
        : Buffers.result(recvbuf, count, type);
  }

  // Further jobs. Ports and names take no hints.

  public final Intercomm spawn(
      String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
      throws MPIException {
    return spawnMultiple(
        new String[] {command},
        new String[][] {argv},
        new int[] {maxprocs},
        new Info[] {info},
        root,
        errcodes);
  }

  /** It starts all ranks or none, so the error codes, if they are asked for, all say success. */
  public final Intercomm spawnMultiple(
      String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
      throws MPIException {
    try {
      Communicator children =
          open().spawn(isRoot(root) ? launches(commands, argv, maxprocs, info) : List.of(), root);
      if (errcodes != null) {
        Arrays.fill(
            errcodes, 0, Math.min(errcodes.length, children.remoteGroup().size()), MPI.SUCCESS);
      }
      return joined(children);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private static List<Launch> launches(
      String[] commands, String[][] argv, int[] maxprocs, Info[] info) {
    int[] ranks = Refusal.first(commands.length, maxprocs, "numbers of ranks");
    List<Launch> launches = new ArrayList<>();
    for (int index = 0; index < commands.length; index++) {
      if (commands[index] == null) {
        throw new Refusal(MPI.ERR_ARG, "command " + index + " is null");
      }
      String[] words =
          argv == null || index >= argv.length || argv[index] == null ? new String[0] : argv[index];
      // As in C, a null ends the arguments.
      List<String> arguments = Arrays.stream(words).takeWhile(word -> word != null).toList();
      Map<String, String> hints =
          Info.hintsOf(info == null || index >= info.length ? null : info[index]);
      launches.add(new Launch(commands[index], arguments, ranks[index], hints));
    }
    return launches;
  }

  private Intercomm joined(Communicator made) {
    return standingFor(new Intercomm(errors.handler), made);
  }

  public final Intercomm accept(String port, int root) throws MPIException {
    try {
      return joined(open().accept(port, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Intercomm accept(String port, Info info, int root) throws MPIException {
    return accept(port, root);
  }

  public final Intercomm connect(String port, int root) throws MPIException {
    try {
      return joined(open().connect(port, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Intercomm connect(String port, Info info, int root) throws MPIException {
    return connect(port, root);
  }

  public static String openPort() throws MPIException {
    try {
      return Session.job().openPort();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static String openPort(Info info) throws MPIException {
    return openPort();
  }

  public static void closePort(String name) throws MPIException {
    try {
      Session.job().closePort(name);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static void publishName(String service, String port) throws MPIException {
    try {
      Session.job().publishName(service, port);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static void publishName(String service, Info info, String port) throws MPIException {
    publishName(service, port);
  }

  public static void unpublishName(String service, String port) throws MPIException {
    try {
      Session.job().unpublishName(service);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static void unpublishName(String service, Info info, String port) throws MPIException {
    unpublishName(service, port);
  }

  public static String lookupName(String service) throws MPIException {
    try {
      String port = Session.job().lookUpName(service);
      if (port == null) {
        throw new Refusal(MPI.ERR_NAME, "no port is published as '" + service + "'");
      }
      return port;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static String lookupName(String service, Info info) throws MPIException {
    return lookupName(service);
  }
}
