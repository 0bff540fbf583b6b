package tour;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Sends, receives, probes and requests. */
final class MessageTour extends Checks {
  private interface Start {
    Request start(Object buffer, int offset, int count, Datatype type, int partner, int tag);
  }

  private interface Send {
    void send(Object buffer, int offset, int count, Datatype type, int partner, int tag);
  }

  @SuppressWarnings("serial")
  static final class Node implements Serializable {
    final List<Object> links = new ArrayList<>();
  }

  void run() {
    MPI.Buffer_attach(ByteBuffer.allocateDirect(1 << 16));
    everyElement();
    everyMode(MPI.INT, counting(rank, 4), new int[4], all(0, left + 1, left + 2, 0));
    everyMode(MPI.OBJECT, all(0, "a", rank, 0), new Object[4], all(null, "a", left, null));
    MPI.Buffer_detach();
    probes();
    objects();
    completion();
    if (beyondOriginal) {
      nullRank();
      cancellation();
    }
  }

  private void everyElement() {
    pass(MPI.BYTE, new byte[] {1, -2, 3}, new byte[3], "-2 3 0");
    pass(MPI.CHAR, "abc".toCharArray(), "xyz".toCharArray(), "b c z");
    pass(MPI.SHORT, new short[] {1, -2, 3}, new short[3], "-2 3 0");
    pass(MPI.BOOLEAN, new boolean[] {false, true, true}, new boolean[3], "true true false");
    pass(MPI.LONG, new long[] {1, -2, 3}, new long[3], "-2 3 0");
    pass(MPI.FLOAT, new float[] {1, -2, 3}, new float[3], "-2.0 3.0 0.0");
    pass(MPI.DOUBLE, new double[] {1, -2, 3}, new double[3], "-2.0 3.0 0.0");
    int[] both = {9, rank};
    expect(
        all(left, 9, left),
        world.Sendrecv_replace(both, 1, 1, MPI.INT, right, 1, left, 1).source,
        both);
    // A count past the array's end is harmless while the message fits.
    expect(
        1, world.Sendrecv(ints(1), 0, 1, MPI.INT, right, 1, both, 0, 99, MPI.INT, left, 1).count);
  }

  private void pass(Datatype type, Object data, Object room, String expected) {
    Status status = world.Sendrecv(data, 1, 2, type, right, 7, room, 0, 3, type, left, MPI.ANY_TAG);
    expect(expected, room);
    expect(
        all(left, "7 2 2 2 2"),
        status.source,
        status.tag,
        status.count,
        status.numEls,
        status.Get_count(type),
        status.Get_elements(type));
    expect(type.getType() - 1, status.type.getCode());
    status.free();
  }

  private void everyMode(Datatype type, Object data, Object room, Object[] expected) {
    List<Send> sends =
        new ArrayList<>(List.<Send>of(world::Send, world::Ssend, world::Bsend, world::Rsend));
    for (Start start : List.<Start>of(world::Isend, world::Issend, world::Ibsend, world::Irsend)) {
      sends.add((a, b, c, d, e, f) -> start.start(a, b, c, d, e, f).Wait());
    }
    for (Start init :
        List.<Start>of(world::Send_init, world::Ssend_init, world::Bsend_init, world::Rsend_init)) {
      sends.add(
          (a, b, c, d, e, f) -> {
            Prequest send = (Prequest) init.start(a, b, c, d, e, f);
            send.Start();
            send.Wait();
          });
    }
    Prequest receive = world.Recv_init(room, 1, 3, type, left, 3);
    expect(false, receive.Is_null());
    for (Send send : sends) {
      // The original loses objects in a buffered send.
      if (!beyondOriginal && type.equals(MPI.OBJECT) && sends.indexOf(send) % 4 == 2) {
        continue;
      }
      System.arraycopy(room, 0, room, 1, 1);
      Prequest.Startall(new Prequest[] {receive});
      world.Barrier();
      send.send(data, 1, 2, type, right, 3);
      expect(all(2, expected, true), receive.Wait().Get_count(type), room, receive.Is_null());
    }
  }

  private void probes() {
    expect("null", world.Iprobe(left, 5));
    world.Barrier();
    // The larger ones wait at their sender.
    for (int length : ints(0, 3, 3_000, 40_000)) {
      Object[] names = new Object[length];
      Arrays.setAll(names, index -> "name " + index);
      for (Datatype type : List.of(MPI.DOUBLE, MPI.OBJECT)) {
        if (length == 0 && !beyondOriginal) {
          continue;
        }
        boolean isObject = type.equals(MPI.OBJECT);
        Request send =
            world.Isend(isObject ? names : new double[length], 0, length, type, right, 5);
        Status found = world.Probe(MPI.ANY_SOURCE, 5);
        expect(
            ints(left, length, length),
            found.source,
            found.Get_count(type),
            world.Iprobe(left, 5).numEls);
        Object room = isObject ? new String[length] : new double[length];
        expect(length, world.Recv(room, 0, length, type, found.source, found.tag).count);
        expect(true, !isObject || Arrays.equals(names, (Object[]) room));
        send.Wait();
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void objects() {
    double[][] rows = {{rank}, {1, 2}, {}};
    double[][] arrived = new double[3][];
    world.Sendrecv(rows, 0, 2, MPI.OBJECT, right, 0, arrived, 1, 2, MPI.OBJECT, left, 0);
    expect(all(null, (double) left, "1.0 2.0"), (Object[]) arrived);

    Node node = new Node();
    node.links.addAll(List.of(node, rows[1], Arrays.asList(1, 2)));
    Object[] graph = {node, rows[1], null};
    world.Sendrecv_replace(graph, 0, 3, MPI.OBJECT, right, 0, left, 0);
    List<Object> links = ((Node) graph[0]).links;
    expect(
        "false true true null",
        graph[0] == node,
        links.get(0) == graph[0],
        links.get(1) == graph[1],
        graph[2]);
    expect(Arrays.asList().getClass(), links.get(2).getClass());
  }

  private void completion() {
    int[] room = new int[5];
    Request[] requests = new Request[6];
    requests[0] = MPI.REQUEST_NULL;
    for (int tag = 1; tag <= 5; tag++) {
      requests[tag] = world.Irecv(room, tag - 1, 1, MPI.INT, left, tag);
    }
    expect(
        "null null null 0 false",
        requests[1].Test(),
        Request.Testany(requests),
        Request.Testall(requests),
        Request.Testsome(requests).length,
        requests[1].Is_null());
    expect(1, after(1, () -> Request.Waitany(requests)).index);
    expect(2, after(2, () -> Request.Waitsome(requests))[0].index);
    expect(3, after(3, () -> Request.Testany(requests)).index);
    expect(
        4, after(4, () -> Arrays.stream(Request.Testsome(requests)).findFirst().orElse(null)).tag);
    expect(5, after(5, requests[5]::Test).tag);
    expect("1 2 3 4 5 6 null", room, Request.Testall(requests).length, Request.Testany(requests));

    Request[] pair = {
      world.Isend(ints(8), 0, 1, MPI.INT, rank, 6),
      world.Irecv(room, 0, 5, MPI.INT, rank, 6),
      MPI.REQUEST_NULL
    };
    Status[] statuses = Request.Waitall(pair);
    expect(
        all("8 6 1", rank, MPI.ANY_SOURCE, true),
        room[0],
        statuses[0].tag,
        statuses[1].count,
        statuses[1].source,
        statuses[2].source,
        pair[1].Is_null());
    expect(
        ints(MPI.ANY_TAG, MPI.ANY_TAG, 0),
        pair[1].Wait().tag,
        MPI.EMPTY_STATUS.tag,
        new Status().tag);
    pair[1].finalize();
    if (beyondOriginal) {
      Request[] none = {null, MPI.REQUEST_NULL};
      expect(
          "-1 0 2",
          Request.Waitany(none).index,
          Request.Waitsome(none).length,
          Request.Waitall(none).length);
    }
  }

  /** Passes one more message on, and asks until there is an answer. */
  private <T> T after(int tag, Supplier<T> question) {
    world.Barrier();
    world.Isend(ints(tag), 0, 1, MPI.INT, right, tag);
    T answer = question.get();
    for (; answer == null; answer = question.get()) {
      LockSupport.parkNanos(10_000);
    }
    return answer;
  }

  private void nullRank() {
    for (Datatype type : List.of(MPI.INT, MPI.OBJECT)) {
      world.Send(null, -1, 5, type, MPI.PROC_NULL, 0);
      world.Isend(null, 0, 5, type, MPI.PROC_NULL, 0).Wait();
      for (Status status :
          List.of(
              world.Recv(null, 0, 5, type, MPI.PROC_NULL, 0),
              world.Probe(MPI.PROC_NULL, 0),
              world.Sendrecv_replace(null, 0, 5, type, MPI.PROC_NULL, 0, MPI.PROC_NULL, 0))) {
        expect(
            ints(MPI.PROC_NULL, MPI.ANY_TAG, 0), status.source, status.tag, status.Get_count(type));
      }
      expect(0, world.Sendrecv(null, 0, 0, type, right, 0, null, 0, 0, type, left, 0).count);
    }
    int[] line = {rank};
    world.Sendrecv_replace(
        line,
        0,
        1,
        MPI.INT,
        rank == 3 ? MPI.PROC_NULL : right,
        0,
        rank == 0 ? MPI.PROC_NULL : left,
        0);
    expect(Math.max(0, rank - 1), line);
    int[] large = counting(rank, 100_000);
    world.Sendrecv(large, 0, 99_999, MPI.INT, right, 0, large, 1, 99_999, MPI.INT, left, 0);
    expect(true, Arrays.equals(large, 1, 100_000, counting(left, 99_999), 0, 99_999));
  }

  private void cancellation() {
    for (Request request :
        List.of(
            world.Irecv(new int[1], 0, 1, MPI.INT, left, 99),
            world.Irecv(new Object[1], 0, 1, MPI.OBJECT, left, 99),
            world.Issend(ints(1), 0, 1, MPI.INT, right, 98))) {
      request.Cancel();
      expect(true, request.Wait().Test_cancelled());
      request.Cancel();
    }
  }
}
