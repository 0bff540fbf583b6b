package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Codec;
import io.verbena.MpiException;
import io.verbena.ObjectChannel;
import io.verbena.ObjectOperations;
import io.verbena.Pending;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.collectives.Kind;
import io.verbena.objects.MessageMemory;
import io.verbena.objects.ObjectFormat;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A communicator's channel for one type. Objects are encoded before the lock is taken. */
final class CoreObjects<T extends @Nullable Object> implements ObjectChannel<T> {
  private final CoreCommunicator on;
  private final ObjectFormat<T> format;

  CoreObjects(CoreCommunicator on, ObjectFormat<T> format) {
    this.on = on;
    this.format = format;
  }

  @Override
  public <U> ObjectChannel<T> with(Class<U> type, Codec<U> codec) {
    return new CoreObjects<>(on, format.with(type, codec));
  }

  @Override
  public ObjectChannel<T> allowing(Class<?>... classes) {
    return new CoreObjects<>(on, format.allowing(classes));
  }

  @Override
  public ObjectChannel<T> allowing(Predicate<String> classNames) {
    return new CoreObjects<>(on, format.allowing(classNames));
  }

  @Override
  public ObjectChannel<T> serializing() {
    return new CoreObjects<>(on, format.serializing());
  }

  @Override
  public ObjectOperations<T> async() {
    return new Async();
  }

  @Override
  public void send(T value, int destination, int tag, SendMode mode) {
    MemorySegment message = encodeToSend(value, destination, tag);
    startSend(message, destination, tag, mode).await();
    MessageMemory.give(message);
  }

  private MemorySegment encodeToSend(T value, int destination, int tag) {
    try {
      return format.encode(value);
    } catch (MpiException e) {
      throw on.refuse(Fault.of(e), Send.describe(destination, tag));
    }
  }

  private Send startSend(MemorySegment message, int destination, int tag, SendMode mode) {
    Span data = Span.of(message);
    on.lock.enter();
    try {
      Send send = new Send(on.engine).define(on, data, destination, tag, mode).asObject();
      send.outlivesCall = true;
      send.launch();
      on.engine.afterSend(data.bytes());
      return send;
    } catch (HandledException e) {
      throw e.handledOutside(on.lock);
    } finally {
      on.lock.exit();
    }
  }

  @Override
  public T sendReceive(T value, int destination, int sendTag, int source, int tag) {
    ObjectReceive<T> exchange = new ObjectReceive<>(on, format, source, tag);
    exchange.alsoSend(destination, sendTag);
    try {
      exchange.setData(Span.of(format.encode(value)));
    } catch (MpiException e) {
      throw on.refuse(Fault.of(e), exchange.describe());
    }
    return launch(exchange).get();
  }

  private <O extends Operation> O launch(O operation) {
    on.lock.enter();
    try {
      operation.outlivesCall = true;
      if (operation instanceof Collective collective) {
        collective.launchInOrder();
      } else {
        operation.launch();
      }
      return operation;
    } catch (HandledException e) {
      throw e.handledOutside(on.lock);
    } finally {
      on.lock.exit();
    }
  }

  private final class Async implements ObjectOperations<T> {
    @Override
    public Request send(T value, int destination, int tag, SendMode mode) {
      return startSend(encodeToSend(value, destination, tag), destination, tag, mode);
    }

    @Override
    public Pending<T> receive(int source, int tag) {
      return launch(new ObjectReceive<>(on, format, source, tag));
    }

    @Override
    public Pending<T> broadcast(@Nullable T value, int root) {
      return launch(this.<T>call("broadcast", Kind.BROADCAST, root).fromRoot(value));
    }

    @Override
    public Pending<List<T>> gather(T value, int root) {
      return launch(this.<List<T>>call("gather", Kind.GATHER_V, root).of(value));
    }

    @Override
    public Pending<T> scatter(@Nullable List<? extends T> values, int root) {
      return launch(this.<T>call("scatter", Kind.SCATTER_V, root).ofEach(values));
    }

    @Override
    public Pending<List<T>> allGather(T value) {
      return launch(this.<List<T>>call("allGather", Kind.ALL_GATHER_UNKNOWN, 0).of(value));
    }

    @Override
    public Pending<List<T>> allToAll(List<? extends T> values) {
      return launch(this.<List<T>>call("allToAll", Kind.ALL_TO_ALL_V, 0).ofEach(values));
    }

    @Override
    public Pending<@Nullable T> reduce(T value, BinaryOperator<T> function, int root) {
      return this.<@Nullable T>combine("reduce", Kind.REDUCE, value, function, root);
    }

    @Override
    public Pending<T> allReduce(T value, BinaryOperator<T> function) {
      return combine("allReduce", Kind.ALL_REDUCE, value, function, 0);
    }

    @Override
    public Pending<T> scan(T value, BinaryOperator<T> function) {
      return combine("scan", Kind.SCAN, value, function, 0);
    }

    @Override
    public Pending<@Nullable T> exclusiveScan(T value, BinaryOperator<T> function) {
      return this.<@Nullable T>combine("exclusiveScan", Kind.EXCLUSIVE_SCAN, value, function, 0);
    }

    private <R extends @Nullable Object> Pending<R> combine(
        String name, Kind kind, T value, BinaryOperator<T> function, int root) {
      ObjectCollective<T, R> collective = call(name, kind, root);
      collective.function = requireNonNull(function, "function");
      return launch(collective.of(value));
    }

    private <R extends @Nullable Object> ObjectCollective<T, R> call(
        String name, Kind kind, int root) {
      return new ObjectCollective<>(on, format, name, kind, root);
    }
  }
}
