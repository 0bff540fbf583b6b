package io.verbena.profile;

import io.verbena.Attribute;
import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.MpiException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sees that the program's callbacks get the communicators that it knows. Any thread may call. */
final class Callbacks {
  private final UnaryOperator<Communicator> watch;
  private final Map<Attribute<?>, Attribute<?>> keys =
      Collections.synchronizedMap(new WeakHashMap<>());

  private record Relay(ErrorHandler handler, UnaryOperator<Communicator> watch)
      implements ErrorHandler {
    @Override
    public void onError(Communicator communicator, MpiException failure) {
      handler.onError(watch.apply(communicator), failure);
    }
  }

  Callbacks(UnaryOperator<Communicator> watch) {
    this.watch = watch;
  }

  static @Nullable Object original(@Nullable Object result) {
    return result instanceof Relay relay ? relay.handler : result;
  }

  ErrorHandler relay(ErrorHandler handler) {
    return handler.equals(ErrorHandler.THROW) ? handler : new Relay(handler, watch);
  }

  Attribute<?> relay(Attribute<?> key) {
    return keys.computeIfAbsent(key, this::twinOf);
  }

  /** It must not refer to the key, which could then never be collected. */
  private <T> Attribute<T> twinOf(Attribute<T> key) {
    Attribute.Copier<T> copier = key.copier();
    BiConsumer<Communicator, T> deleter = key.deleter();
    return Attribute.named(
        key.toString(),
        (original, value) -> copier.copy(watch.apply(original), value),
        (owner, value) -> deleter.accept(watch.apply(owner), value));
  }
}
