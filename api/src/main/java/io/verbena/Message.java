package io.verbena;

/**
 * A message claimed by a matched probe. Any thread may receive it, once. A receive owns its buffer
 * until it completes.
 */
public interface Message {
  /** Its source, tag and length. */
  Status status();

  /** Receives it, under the rules of {@link Communicator#receive(Span, int, int)}. */
  default Status receive(Span buffer) {
    return receiveAsync(buffer).await();
  }

  Request receiveAsync(Span buffer);
}
