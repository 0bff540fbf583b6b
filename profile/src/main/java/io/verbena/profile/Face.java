package io.verbena.profile;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.Job;
import io.verbena.Message;
import io.verbena.ObjectChannel;
import io.verbena.ObjectOperations;
import io.verbena.Operations;
import io.verbena.Pending;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Window;
import io.verbena.layer.LayerSupport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The interfaces through which a program reaches the library. Any thread may call. */
enum Face {
  JOB(Job.class, "Job."),
  COMMUNICATOR(Communicator.class, ""),
  ASYNC(Operations.class, "async()."),
  PERSISTENT(Operations.class, "persistent()."),
  OBJECTS(ObjectChannel.class, "objects()."),
  ASYNC_OBJECTS(ObjectOperations.class, "objects().async()."),
  MESSAGE(Message.class, "Message."),
  WINDOW(Window.class, "Window."),
  ASYNC_WINDOW(Window.Async.class, "Window.async()."),
  EPOCH(Epoch.class, "Epoch."),
  EXPOSURE(Epoch.Exposure.class, "Exposure."),
  REQUEST(Request.class, "Request."),
  PENDING(Pending.class, "Request."),
  PERSISTENT_REQUEST(PersistentRequest.class, "Request.");

  private final Class<?> type;
  private final String prefix;

  @SuppressWarnings("ImmutableEnumChecker") // It only remembers what reflection has found.
  private final Map<Method, Call> calls = new ConcurrentHashMap<>();

  Face(Class<?> type, String prefix) {
    this.type = type;
    this.prefix = prefix;
  }

  Call call(Method method) {
    Call known = calls.get(method);
    if (known == null) {
      known = new Call(prefix + method.getName(), method, resultOf(method));
      calls.put(method, known);
    }
    return known;
  }

  private @Nullable Face resultOf(Method method) {
    if (method.getName().equals("persistent")) {
      return PERSISTENT;
    }
    if (this == PERSISTENT && method.getReturnType() == Request.class) {
      return PERSISTENT_REQUEST;
    }
    for (Face face : values()) {
      if (face.type == method.getReturnType()) {
        return face;
      }
    }
    return null;
  }

  boolean isRequest() {
    return Request.class.isAssignableFrom(type);
  }

  Object proxy(InvocationHandler handler) {
    Class<?>[] types =
        this == JOB ? new Class<?>[] {type, LayerSupport.class} : new Class<?>[] {type};
    return Proxy.newProxyInstance(type.getClassLoader(), types, handler);
  }
}
