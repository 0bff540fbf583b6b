package io.verbena.collectives;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a tree. Whatever the root, each subtree is a range of ranks, so data that
 * flows up can be kept in rank order.
 *
 * @param parent negative at the root
 * @param first with {@code end}, this rank's subtree
 * @param children each one's subtree borders on this rank and the subtrees before it
 */
record Tree(int parent, int first, int end, List<Child> children) {
  record Child(int rank, int first, int end) {}

  boolean isRoot() {
    return parent < 0;
  }

  boolean isLeaf() {
    return !isRoot() && children.isEmpty();
  }

  static Tree binomial(Builder team, int root) {
    return kNomial(team, root, 2);
  }

  /**
   * Ranks form groups of k, those form groups of k², and so on. A group is led by the root if it is
   * in it, and else by its first rank. With k of at least the team's size the tree is flat.
   */
  static Tree kNomial(Builder team, int root, int k) {
    int rank = team.rank;
    List<Child> children = new ArrayList<>();
    int first = rank;
    int end = rank + 1;
    for (long width = 1; width < team.size; width *= k) {
      int low = (int) (rank - rank % (width * k));
      int high = (int) Math.min(low + width * k, team.size);
      int leader = low <= root && root < high ? root : low;
      if (leader != rank) {
        return new Tree(leader, first, end, children);
      }
      while (end < high) {
        children.add(new Child(end, end, (int) Math.min(end + width, high)));
        end = children.getLast().end;
      }
      while (first > low) {
        children.add(new Child(first - (int) width, first - (int) width, first));
        first = children.getLast().first;
      }
    }
    return new Tree(-1, first, end, children);
  }

  /** A line from the root to each end of the team. */
  static Tree chain(Builder team, int root) {
    int rank = team.rank;
    int first = rank > root ? rank : 0;
    int end = rank < root ? rank + 1 : team.size;
    int parent = rank == root ? -1 : rank + Integer.signum(root - rank);
    return between(parent, first, rank, end, rank - 1, rank + 1);
  }

  /** Each rank has as its children the middles of the ranges on its two sides. */
  static Tree binary(Builder team, int root) {
    int parent = -1;
    int first = 0;
    int end = team.size;
    int node = root;
    while (node != team.rank) {
      if (team.rank < node) {
        end = node;
      } else {
        first = node + 1;
      }
      parent = node;
      node = (first + end) >>> 1;
    }
    return between(parent, first, node, end, (first + node) >>> 1, (node + 1 + end) >>> 1);
  }

  private static Tree between(int parent, int first, int rank, int end, int lower, int higher) {
    List<Child> children = new ArrayList<>();
    if (rank + 1 < end) {
      children.add(new Child(higher, rank + 1, end));
    }
    if (first < rank) {
      children.add(new Child(lower, first, rank));
    }
    return new Tree(parent, first, end, children);
  }
}
