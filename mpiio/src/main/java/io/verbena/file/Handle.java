package io.verbena.file;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.layer.LayerSupport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The state of an open file, and the collective calls that change it. They throw bare causes. */
final class Handle {
  private static final Set<FileMode> DIRECTIONS =
      Set.of(FileMode.READ_ONLY, FileMode.WRITE_ONLY, FileMode.READ_WRITE);

  /** After these, the ranks can never meet again. */
  private static final Set<ErrorKind> CUT_OFF =
      Set.of(ErrorKind.PEER_LOST, ErrorKind.REVOKED, ErrorKind.CLOSED);

  final Team team;
  final Path path;
  final Set<FileMode> modes;
  final Store store;
  final SharedPointer shared;
  final AtomicLong pointer = new AtomicLong();
  volatile Rules rules;

  private boolean nameIsDurable;

  private Handle(Team team, Path path, Set<FileMode> modes, Hints hints, Store store, long start) {
    this.team = team;
    this.path = path;
    this.modes = modes;
    this.store = store;
    rules = new Rules(new Tiling(FileView.BYTES, true), hints, false, false, false);
    nameIsDurable = team.rank != 0 || !modes.contains(FileMode.CREATE) || !store.disk.regular;
    pointer.set(start);
    // Last, since a death may fail any other step on only some ranks, who would never close this.
    shared = new SharedPointer(team, start);
  }

  static Handle open(
      Communicator ranks, Path path, Set<FileMode> asked, Map<String, String> given) {
    if (ranks.isInter()) {
      throw new MpiException(ErrorKind.COMMUNICATOR, "a file is opened by one group, not by two");
    }
    Set<FileMode> modes = EnumSet.noneOf(FileMode.class);
    modes.addAll(asked);
    Team team = new Team(ranks);
    AtomicReference<@Nullable Store> store = new AtomicReference<>();
    try {
      team.together("open as " + modes, () -> check(modes));
      Hints hints = agreeOn(team, new Hints(Map.of(), team.size, team.hosts), given);
      // Rank 0 makes the file before the others look for it.
      for (boolean first : new boolean[] {true, false}) {
        team.together(
            "open",
            () -> {
              if (first == (team.rank == 0)) {
                store.set(new Store(Disk.open(path, modes, first), new Scratch(team.ranks)));
              }
            });
      }
      Store opened = requireNonNull(store.get());
      long start = modes.contains(FileMode.APPEND) ? sizeOnFirstRank(team, opened) : 0;
      return new Handle(team, path, Collections.unmodifiableSet(modes), hints, opened, start);
    } catch (RuntimeException failure) {
      Store opened = store.get();
      if (opened != null) {
        var _ = Failures.of(() -> opened.guard.close(opened.disk));
      }
      team.ranks.close();
      throw failure;
    }
  }

  private static long sizeOnFirstRank(Team team, Store store) {
    long[] size = new long[1];
    team.meet("open", team.rank == 0 ? Failures.of(() -> size[0] = store.size()) : null, size);
    return team.value(0, 0);
  }

  private static void check(Set<FileMode> modes) {
    String objection = null;
    if (modes.stream().filter(DIRECTIONS::contains).count() != 1) {
      objection = "must have exactly one of READ_ONLY, WRITE_ONLY and READ_WRITE";
    } else if (modes.contains(FileMode.READ_ONLY)
        && (modes.contains(FileMode.CREATE) || modes.contains(FileMode.EXCLUSIVE))) {
      objection = "cannot create a file that is READ_ONLY";
    } else if (modes.contains(FileMode.READ_WRITE) && modes.contains(FileMode.SEQUENTIAL)) {
      objection = "cannot both read and write a file that is SEQUENTIAL";
    }
    if (objection != null) {
      throw new MpiException(ErrorKind.MODE, "the modes " + modes + " " + objection);
    }
  }

  private static Hints agreeOn(Team team, Hints former, Map<String, String> given) {
    team.together("a call with hints", () -> former.with(given));
    Hints hints = former.with(given);
    team.meet("a call with " + hints.collectivePart(), null);
    return hints;
  }

  void requireAccess(boolean writes) {
    if (writes && modes.contains(FileMode.READ_ONLY)) {
      throw new MpiException(ErrorKind.READ_ONLY, "the file was opened READ_ONLY");
    }
    if (!writes && modes.contains(FileMode.WRITE_ONLY)) {
      throw new MpiException(ErrorKind.ACCESS, "the file was opened WRITE_ONLY");
    }
  }

  void requireSeekable() {
    if (modes.contains(FileMode.SEQUENTIAL)) {
      throw new MpiException(
          ErrorKind.UNSUPPORTED, "a SEQUENTIAL file allows only access at the shared pointer");
    }
  }

  void setInfo(Map<String, String> given) {
    rules = rules.with(agreeOn(team, rules.hints(), given));
    store.scratch.clear();
  }

  void setAtomic(boolean atomic) {
    team.together(
        "setAtomic(" + atomic + ")",
        () -> {
          store.refresh();
          IOException refusal = store.guard.refusal();
          if (atomic && refusal != null) {
            throw new MpiException(
                ErrorKind.UNSUPPORTED, "the file system has no locks: " + refusal.getMessage());
          }
        });
    rules = rules.withAtomic(atomic);
  }

  void setView(FileView view, Map<String, String> given) {
    String call = "setView as " + view.representation();
    // After this, no rank still uses the shared pointer.
    team.together(call, store::settle);
    Hints hints = agreeOn(team, rules.hints(), given);
    Tiling tiling = rules.tiling();
    MpiException failure = null;
    try {
      tiling = new Tiling(resolve(view), !modes.contains(FileMode.READ_ONLY));
    } catch (MpiException invalid) {
      failure = invalid;
    }
    team.meet(
        call, failure, tiling.contiguous || tiling.isEmpty() ? 0 : 1, tiling.overlapping ? 1 : 0);
    rules = new Rules(tiling, hints, rules.atomic(), team.isSetOnAny(0), team.isSetOnAny(1));
    if (!given.isEmpty()) {
      store.scratch.clear();
    }
    pointer.set(0);
    onFirstRank(call, () -> shared.set(0));
  }

  private FileView resolve(FileView view) {
    return view.displacement() != FileView.CURRENT
        ? view
        : new FileView(
            byteOffset(shared.get()), view.elementType(), view.fileType(), view.representation());
  }

  long byteOffset(long item) {
    return rules.tiling().offsetOf(rules.tiling().positionOf(item, 0));
  }

  /** The item that a seek leads to. */
  long target(long current, long offset, Whence whence) throws IOException {
    long base =
        switch (whence) {
          case START -> 0;
          case CURRENT -> current;
          case END -> rules.tiling().itemAtEnd(store.size());
        };
    if (offset < -base || offset > Tiling.LIMIT - base) {
      throw new MpiException(
          ErrorKind.ARGUMENT, "%d items from item %d is outside the file".formatted(offset, base));
    }
    return base + offset;
  }

  void seekShared(long offset, Whence whence) {
    team.together("seekShared(" + offset + ", " + whence + ")", this::requireSeekable);
    onFirstRank("seekShared", () -> shared.set(target(shared.get(), offset, whence)));
  }

  /** Rank 0 takes a step that changes the size, between all ranks' earlier and later accesses. */
  void changeSize(String name, long size, Failures.Step step) {
    String call = name + "(" + size + ")";
    team.together(
        call,
        () -> {
          requireAccess(true);
          requireSeekable();
          if (size < 0 || size >= Tiling.LIMIT) {
            throw new MpiException(ErrorKind.ARGUMENT, "a file cannot have " + size + " bytes");
          }
          store.settle();
        });
    onFirstRank(call, step);
    team.together(call, store::refresh);
  }

  private void onFirstRank(String call, Failures.Step step) {
    team.meet(call, team.rank == 0 ? Failures.of(step) : null);
  }

  void sync(Accesses accesses) {
    team.together("sync", () -> force(accesses));
    team.together("sync", store::refresh);
  }

  private void force(Accesses accesses) throws IOException {
    store.steadily(store.disk::force);
    if (!nameIsDurable) {
      store.steadily(store.disk::forceName);
      nameIsDurable = true;
    }
    accesses.reportUnseenFailure();
  }

  /**
   * Frees everything, whatever fails, unless the ranks are not all closing it. A rank that closes
   * it alone, on its way out with an exception, saves its own data and lets that exception pass.
   *
   * @param onClosing runs once it is certain that the file closes
   */
  void close(Accesses accesses, Runnable onClosing) {
    boolean met = false;
    MpiException unmet = null;
    boolean isCutOff = false;
    try {
      met = accesses.awaitAllUnlessUnwinding() && team.meetUnlessUnwinding("close");
    } catch (MpiException failure) {
      isCutOff = CUT_OFF.contains(failure.kind());
      unmet = LayerSupport.isUnwinding() ? null : failure;
    }
    if (unmet != null && !isCutOff) {
      throw unmet;
    }
    onClosing.run();
    boolean deletes = modes.contains(FileMode.DELETE_ON_CLOSE);
    MpiException unsynced = deletes ? null : Failures.of(() -> force(accesses));
    MpiException unclosed = Failures.of(() -> store.guard.close(store.disk));
    try (Communicator _ = team.ranks) {
      MpiException unfreed = Failures.of(store.scratch::clear);
      if (isCutOff) {
        // Some ranks may have met all the same. They wait for all the living at the window.
        var _ = Failures.of(shared::close);
      }
      if (unmet != null) {
        throw unmet;
      }
      if (!met) {
        return;
      }
      shared.close();
      team.meet("close", unsynced != null ? unsynced : unclosed != null ? unclosed : unfreed);
      if (deletes) {
        onFirstRank("close", () -> Files.deleteIfExists(path));
      }
    }
  }
}
