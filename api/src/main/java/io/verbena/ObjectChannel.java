package io.verbena;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's operations on whole objects. It shares the communicator's tags and its order of
 * collectives. It is immutable and cheap to get, and any thread may call.
 *
 * {@snippet :
 * List<Particle> all = world.objects(Particle.class).allGather(mine);
 * }
 *
 * <p>Records, enums, strings, boxed values, arrays, the JDK's collections and null travel as they
 * are. Another class needs a {@link Codec}, or must be {@link java.io.Serializable} and pass the
 * receiver's filter: see {@link #allowing(Class...)}. A call is done with its objects when it
 * returns, and what arrives is a copy.
 *
 * <p>If a rank cannot encode its object, or its function throws, the collective still ends on every
 * rank. It throws on that rank, and on each whose result depends on that one's.
 *
 * <p>Roots, and calls between two groups, are as in {@link Collectives}.
 *
 * @param <T> the type of the objects, against which a receiver checks them
 */
public interface ObjectChannel<T extends @Nullable Object> {
  /** A channel that encodes instances of a class this way, wherever in an object they lie. */
  <U> ObjectChannel<T> with(Class<U> type, Codec<U> codec);

  /**
   * A channel that also receives these Serializable classes, and those that their fields declare.
   * Every channel allows as much for its own type, and allows the JDK's values and collections.
   */
  ObjectChannel<T> allowing(Class<?>... classes);

  /** A channel that also receives the classes whose names pass, asked before a class is loaded. */
  ObjectChannel<T> allowing(Predicate<String> classNames);

  /**
   * A channel that sends by Java serialization whatever that would treat differently. So shared
   * references, cycles and the classes of all collections are kept, records must be Serializable,
   * and codecs apply only to the object itself or to the items of an array.
   */
  ObjectChannel<T> serializing();

  /** Starts operations and returns at once. */
  ObjectOperations<T> async();

  default void send(T value, int destination, int tag) {
    send(value, destination, tag, SendMode.STANDARD);
  }

  void send(T value, int destination, int tag, SendMode mode);

  /** Receives an object of any size. From {@link Communicator#NULL_RANK} it is null. */
  default T receive(int source, int tag) {
    return async().receive(source, tag).get();
  }

  /** Also fills in the status, even if the message then cannot be decoded. */
  default T receive(int source, int tag, Status status) {
    Pending<T> pending = async().receive(source, tag);
    Status found = pending.await();
    status.set(found.source(), found.tag(), found.bytes(), false);
    return pending.get();
  }

  /** Sends and receives at once, so that a ring of these cannot deadlock. */
  T sendReceive(T value, int destination, int sendTag, int source, int tag);

  /** Gives the root's value, which the root gets back itself. The others' values are ignored. */
  default T broadcast(@Nullable T value, int root) {
    return async().broadcast(value, root).get();
  }

  /** Gives the root all values in rank order, and the others an empty list. */
  default List<T> gather(T value, int root) {
    return async().gather(value, root).get();
  }

  /** Gives each rank its item of the root's list. The others' lists are ignored. */
  default T scatter(@Nullable List<? extends T> values, int root) {
    return async().scatter(values, root).get();
  }

  /** Gives every rank all values in rank order. */
  default List<T> allGather(T value) {
    return async().allGather(value).get();
  }

  /** Item j of rank i becomes item i of rank j. */
  default List<T> allToAll(List<? extends T> values) {
    return async().allToAll(values).get();
  }

  /**
   * Combines all values in rank order for the root, and gives the others null.
   *
   * @param function associative. It gets copies, so it may change and return either. It may run on
   *     another thread, and must not communicate.
   */
  default @Nullable T reduce(T value, BinaryOperator<T> function, int root) {
    return async().reduce(value, function, root).get();
  }

  /** As {@link #reduce}, for every rank. */
  default T allReduce(T value, BinaryOperator<T> function) {
    return async().allReduce(value, function).get();
  }

  /** Gives each rank the combination of the ranks up to itself. */
  default T scan(T value, BinaryOperator<T> function) {
    return async().scan(value, function).get();
  }

  /** The same without the rank itself, so rank 0 gets null. */
  default @Nullable T exclusiveScan(T value, BinaryOperator<T> function) {
    return async().exclusiveScan(value, function).get();
  }
}
