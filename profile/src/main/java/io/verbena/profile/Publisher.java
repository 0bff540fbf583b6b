package io.verbena.profile;

/** Commits an event as a part of one snapshot of a rank's totals. */
interface Publisher {
  void commit(Events.Total event);
}
