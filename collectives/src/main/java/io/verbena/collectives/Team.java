package io.verbena.collectives;

/**
 * The ranks of a collective, as one of them sees it. Between two groups, a step's peers from {@code
 * size} on are the other group. Immutable: nobody changes the arrays.
 *
 * @param remoteSize zero unless there are two groups
 * @param hosts for each rank of this group, a number that ranks on one host have in common
 * @param sharesMemory whether the team is one group on one host, and can meet
 * @param crowded whether ranks outnumber cores, so that each round costs a turn of the scheduler
 * @param sources the neighbours whose blocks this rank gets; a negative one is nobody
 * @param destinations the neighbours to which it sends
 * @param isGrid whether neighbours come in pairs, before and after in each dimension. What is sent
 *     to one of a pair arrives as the block of the other, also if both are the same rank.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Team(
    int rank,
    int size,
    int remoteSize,
    int[] hosts,
    boolean sharesMemory,
    boolean crowded,
    int[] sources,
    int[] destinations,
    boolean isGrid) {}
