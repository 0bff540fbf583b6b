package io.verbena.profile;

import io.verbena.Communicator;
import io.verbena.Job;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** A rank's job, and its communicators as the program knows them. Any thread may call. */
final class WatchedJob {
  final Visits visits;
  final Ledger ledger;
  final Callbacks callbacks = new Callbacks(this::watch);
  final Communicator world;
  final Party everybody;
  final Job proxy;

  /** A program may compare communicators, so each has one proxy for as long as it can tell. */
  private final Map<Communicator, WeakReference<Communicator>> proxies = new WeakHashMap<>();

  WatchedJob(Job job, Visits visits) {
    Communicator plain = job.world();
    this.visits = visits;
    ledger = new Ledger(plain.rank(), plain.size(), job.hostName(), job.programNumber());
    everybody = new Party(plain, ledger);
    world = add(plain, everybody);
    proxy = (Job) new Watcher(this, Face.JOB, job, everybody).proxy();
    visits.open(ledger);
  }

  synchronized Communicator watch(Communicator plain) {
    WeakReference<Communicator> reference = proxies.get(plain);
    Communicator known = reference == null ? null : reference.get();
    return known != null ? known : add(plain, new Party(plain, ledger));
  }

  private Communicator add(Communicator plain, Party party) {
    Communicator made = (Communicator) new Watcher(this, Face.COMMUNICATOR, plain, party).proxy();
    proxies.put(plain, new WeakReference<>(made));
    return made;
  }
}
