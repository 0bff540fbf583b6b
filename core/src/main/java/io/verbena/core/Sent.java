package io.verbena.core;

/**
 * The request of a send that was complete before its call returned. Smaller than a {@link Send}.
 */
final class Sent extends Operation {
  Sent(Engine engine) {
    super(engine);
    markDone();
  }

  @Override
  String describe() {
    return "send";
  }

  @Override
  void begin() {
    throw new IllegalStateException("it is complete from the start");
  }
}
