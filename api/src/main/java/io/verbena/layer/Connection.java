package io.verbena.layer;

/**
 * How messages travel to one rank. Immutable: any thread may use it.
 *
 * @param transport its name, as {@code --transport} spells it
 * @param eagerLimit the bytes of the largest message that is sent before its receive is known
 * @param arenaEagerLimit the same for memory that the peer can reach directly
 * @param frameBytes the most that one frame carries
 */
public record Connection(String transport, long eagerLimit, long arenaEagerLimit, int frameBytes) {}
