package io.verbena.core;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Window;
import org.jspecify.annotations.Nullable;

/** A window's accesses as requests. */
final class WindowRequests implements Window.Async {
  private final Origin origin;
  private final Issuer issuer;

  WindowRequests(Origin origin, Issuer issuer) {
    this.origin = origin;
    this.issuer = issuer;
  }

  /** It is defined without the lock, where its own refusal would pass the error handler by. */
  private Access access(String call, @Nullable Span needed) {
    if (needed == null) {
      throw HandledException.handle(origin.explain(Checks.NULL_SPAN, call + "()"));
    }
    return new Access(origin);
  }

  private Request issue(Access access) {
    origin.engine.lock.enter();
    try {
      issuer.issue(access, Issuer.Awaited.BY_REQUEST);
      return access;
    } catch (HandledException e) {
      throw e.handledOutside(origin.engine.lock);
    } finally {
      origin.engine.lock.exit();
    }
  }

  @Override
  public Request put(Span data, int target, long displacement) {
    return issue(access("put", data).put(data, target, displacement));
  }

  @Override
  public Request put(
      Span data, int target, long displacement, Datatype targetType, long targetCount) {
    return issue(
        access("put", data).put(data, target, displacement).typed(targetType, targetCount));
  }

  @Override
  public Request get(Span buffer, int target, long displacement) {
    return issue(access("get", buffer).get(buffer, target, displacement));
  }

  @Override
  public Request get(
      Span buffer, int target, long displacement, Datatype targetType, long targetCount) {
    return issue(
        access("get", buffer).get(buffer, target, displacement).typed(targetType, targetCount));
  }

  @Override
  public Request accumulate(Span data, int target, long displacement, Op op) {
    return issue(access("accumulate", data).accumulate(data, target, displacement, op));
  }

  @Override
  public Request accumulate(
      Span data, int target, long displacement, Datatype targetType, long targetCount, Op op) {
    return issue(
        access("accumulate", data)
            .accumulate(data, target, displacement, op)
            .typed(targetType, targetCount));
  }

  @Override
  public Request getAccumulate(Span data, Span result, int target, long displacement, Op op) {
    return issue(
        access("getAccumulate", data == null && op != Op.NO_OP ? null : result)
            .getAccumulate(data, result, target, displacement, op));
  }

  @Override
  public Request getAccumulate(
      Span data,
      Span result,
      int target,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op) {
    return issue(
        access("getAccumulate", data == null && op != Op.NO_OP ? null : result)
            .getAccumulate(data, result, target, displacement, op)
            .typed(targetType, targetCount));
  }
}
