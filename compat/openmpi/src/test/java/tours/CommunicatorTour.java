package tours;

import static mpi.MPI.INT;

import java.util.List;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Groups, communicators, attributes and info. */
final class CommunicatorTour extends Tour {
  CommunicatorTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    groups();
    subsets();
    duplicates();
    attributes();
    info();
    if (size > 1) {
      twoGroups();
    }
  }

  private void members(Group group, int... expected) throws MPIException {
    same(Group.translateRanks(group, table(group.getSize(), at -> at), world.getGroup()), expected);
  }

  private void groups() throws MPIException {
    Group all = world.getGroup();
    int[] everyone = table(size, at -> at);
    int[] evens = table((size + 1) / 2, at -> 2 * at);
    int[] odds = table(size / 2, at -> 2 * at + 1);
    // The end of a range need not be a rank.
    int[][] everyOther = {{0, evens[evens.length - 1] + 1, 2}};
    members(all.rangeIncl(everyOther), evens);
    members(all.rangeExcl(everyOther), odds);
    members(all.excl(evens), odds);
    members(Group.difference(all, all.incl(odds)), evens);
    members(Group.intersection(all, all.incl(odds)), odds);
    Group backwards = all.rangeIncl(new int[][] {{size - 1, 0, -1}});
    same(backwards.getRank(), size - 1 - rank);
    same(Group.compare(all, backwards), size == 1 ? MPI.IDENT : MPI.SIMILAR);
    members(Group.union(all.incl(new int[] {0}), all), everyone);
    same(Group.union(MPI.GROUP_EMPTY, all).getRank(), rank);
    same(Group.compare(all.incl(new int[0]), MPI.GROUP_EMPTY), MPI.IDENT);
    same(
        Group.translateRanks(all, new int[] {0, MPI.PROC_NULL}, MPI.GROUP_EMPTY),
        new int[] {MPI.UNDEFINED, MPI.PROC_NULL});
    same(MPI.GROUP_EMPTY.getRank(), MPI.UNDEFINED);
    fails(MPI.ERR_RANK, () -> all.incl(new int[] {size}));
    all.free();
    MPI.GROUP_EMPTY.free();
    check(all.isNull() && !MPI.GROUP_EMPTY.isNull());
    fails(MPI.ERR_GROUP, all::getSize);
  }

  private void subsets() throws MPIException {
    Intracomm backwards = world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL);
    same(backwards.getRank(), size - 1 - rank);
    same(world.split(rank % 2, 0).getRank(), rank / 2);
    Group first = world.getGroup().incl(new int[] {0});
    same(world.create(first).isNull(), rank != 0);
    if (rank == 0) {
      same(Comm.compare(world.createGroup(first, 1), MPI.COMM_SELF), MPI.CONGRUENT);
    }
    check(
        world.split(MPI.UNDEFINED, 0).isNull()
            && world.create(MPI.GROUP_EMPTY).isNull()
            && world.splitType(MPI.UNDEFINED, 0, null).isNull());
    backwards.free();
    check(backwards.isNull());
    fails(MPI.ERR_COMM, backwards::barrier);
    fails(MPI.ERR_COMM, backwards::free);
    fails(MPI.ERR_COMM, world::free);
    fails(MPI.ERR_ARG, () -> world.split(-77, 0));
  }

  /** Each is a new communicator of the same kind, with the same handler. */
  static void areDuplicates(Comm original, Comm... duplicates) throws MPIException {
    for (Comm duplicate : duplicates) {
      if (duplicate.getRequest() != null) {
        duplicate.getRequest().waitFor();
      }
      same(
          List.of(
              Comm.compare(original, duplicate),
              duplicate.getClass(),
              duplicate.getTopology(),
              duplicate.getErrhandler()),
          List.of(
              MPI.CONGRUENT,
              original.getClass(),
              original.getTopology(),
              original.getErrhandler()));
      duplicate.free();
    }
  }

  private void duplicates() throws MPIException {
    Comm plain = world;
    Info hints = new Info();
    hints.set("a", "1");
    areDuplicates(
        world,
        world.dup(),
        world.iDup(),
        world.clone(),
        world.dupWithInfo(hints),
        plain.dup(),
        plain.iDup(),
        plain.clone());
    Comm copy = plain.dupWithInfo(hints);
    hints.set("a", "2");
    same(copy.getInfo().get("a"), "1");
    copy.setInfo(hints);
    copy.setName("copy");
    same(
        List.of(copy.getInfo().get("a"), copy.getName(), world.getName(), MPI.COMM_SELF.getName()),
        List.of("2", "copy", "MPI_COMM_WORLD", "MPI_COMM_SELF"));
    check(
        Comm.compare(copy, copy) == MPI.IDENT
            && !copy.isInter()
            && copy.getTopology() == MPI.UNDEFINED);
    copy.disconnect();
    check(copy.isNull());
  }

  private void attributes() throws MPIException {
    same(
        List.of(
            world.getAttr(MPI.TAG_UB),
            world.getAttr(MPI.WTIME_IS_GLOBAL),
            world.getAttr(MPI.APPNUM),
            world.getAttr(MPI.HOST)),
        List.of(Integer.MAX_VALUE, false, 0, MPI.PROC_NULL));
    check((Integer) world.getAttr(MPI.UNIVERSE_SIZE) > 0);
    int key = Comm.createKeyval();
    check(world.getAttr(key) == null);
    world.setAttr(key, 5);
    Comm copy = world.dup();
    world.deleteAttr(key);
    check(world.getAttr(key) == null && copy.getAttr(key).equals(5));
    fails(MPI.ERR_KEYVAL, () -> INT.getAttr(key));
    Comm.freeKeyval(key);
    fails(MPI.ERR_KEYVAL, () -> world.setAttr(key, 1));
    fails(MPI.ERR_KEYVAL, () -> world.setAttr(MPI.TAG_UB, 1));
  }

  private void info() throws MPIException {
    Info info = new Info();
    info.set("b", "1");
    info.set("a", "2");
    Info copy = info.dup();
    info.delete("b");
    same(
        List.of(info.size(), copy.size(), copy.getKey(1), info.clone().get("a")),
        List.of(1, 2, "a", "2"));
    check(info.get("b") == null);
    fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
    fails(MPI.ERR_INFO_KEY, () -> info.set("", "1"));
    fails(MPI.ERR_INFO_KEY, () -> info.getKey(1));
    fails(MPI.ERR_INFO_VALUE, () -> info.set("a", "x".repeat(MPI.MAX_INFO_VAL + 1)));
    info.free();
    check(info.isNull() && MPI.INFO_NULL.isNull() && !MPI.INFO_ENV.isNull());
    fails(MPI.ERR_INFO, info::size);
    same(MPI.INFO_ENV.get("maxprocs"), "" + size);
  }

  private void twoGroups() throws MPIException {
    boolean isFirst = rank == 0;
    Intracomm own = world.split(isFirst ? 0 : 1, 0);
    // Only the leaders need the communicator in which they meet.
    Intracomm leaders = world.split(rank < 2 ? 0 : MPI.UNDEFINED, 0);
    Intercomm pair = leaders.createIntercomm(own, 0, isFirst ? 1 : 0, 9);
    check(pair.isInter());
    same(pair.getRemoteSize(), isFirst ? size - 1 : 1);
    members(pair.getRemoteGroup(), isFirst ? table(size - 1, at -> at + 1) : new int[] {0});
    same(pair.merge(isFirst).getRank(), left);
    areDuplicates(pair, pair.dup(), pair.iDup(), pair.clone(), pair.dupWithInfo(MPI.INFO_NULL));
  }
}
