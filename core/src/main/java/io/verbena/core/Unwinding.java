package io.verbena.core;

import io.verbena.ErrorKind;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.BitSet;

/**
 * Keeps a {@code close()} that waits for other ranks from hiding an exception. When one leaves a
 * try-with-resources statement on a single rank, the others may never close, and the job would hang
 * with the exception unseen. So such a close waits only briefly.
 *
 * <p>Java has no query for an exception in flight. But the statement compiles to a second call of
 * {@code close()}, whose own failure goes to {@code addSuppressed}, and the class file shows that.
 */
final class Unwinding {
  static final Fault GAVE_UP =
      new Fault(
          ErrorKind.EPOCH, "an exception is on its way, so it has stopped waiting for other ranks");

  private static final long PATIENCE_NANOS = 2_000_000_000;

  /** A store and two loads come before the handler's call. */
  private static final int HANDLER_BYTES = 6;

  private Unwinding() {}

  /** Waits, with the lock held, and tells whether the condition was met. */
  static boolean await(Condition condition, Waiting waiting) {
    return waiting.await(condition, PATIENCE_NANOS)
        || (!isUnderWay() && waiting.await(condition, Waiting.FOREVER));
  }

  private static boolean isUnderWay() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames -> frames.filter(Fault::isInProgram).anyMatch(Unwinding::isSuppressing));
  }

  private static boolean isSuppressing(StackWalker.StackFrame frame) {
    String file = "/" + frame.getClassName().replace('.', '/') + ".class";
    try (InputStream bytes = frame.getDeclaringClass().getResourceAsStream(file)) {
      if (bytes != null) {
        for (MethodModel method : ClassFile.of().parse(bytes.readAllBytes()).methods()) {
          if (method.methodName().equalsString(frame.getMethodName())
              && method.methodType().equalsString(frame.getDescriptor())
              && method.code().orElse(null) instanceof CodeAttribute code) {
            return isSuppressing(code, frame.getByteCodeIndex());
          }
        }
      }
      return false;
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  private static boolean isSuppressing(CodeAttribute code, int call) {
    BitSet suppressions = new BitSet();
    int index = 0;
    for (CodeElement element : code) {
      if (element instanceof InvokeInstruction invoke
          && invoke.name().equalsString("addSuppressed")) {
        suppressions.set(index);
      }
      index += element instanceof Instruction instruction ? instruction.sizeInBytes() : 0;
    }
    for (ExceptionCatch guard : code.exceptionHandlers()) {
      int handler = code.labelToBci(guard.handler());
      if (code.labelToBci(guard.tryStart()) <= call && call < code.labelToBci(guard.tryEnd())) {
        // The innermost handler comes first.
        return !suppressions.get(handler, handler + HANDLER_BYTES + 1).isEmpty();
      }
    }
    return false;
  }
}
