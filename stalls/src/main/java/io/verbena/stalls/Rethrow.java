package io.verbena.stalls;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Tells whether the calling thread cleans up after an exception that it will then throw on. Java
 * has no query for that. But {@code finally} and try-with-resources compile to a handler with a
 * copy of the clean-up, which stores the exception first and throws it last, and the class file
 * shows that. It takes milliseconds. Any thread may call.
 */
public final class Rethrow {
  private Rethrow() {}

  public static boolean isAhead() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .filter(frame -> CallSite.isInProgram(frame.toStackTraceElement()))
                    .anyMatch(Rethrow::isAhead));
  }

  private static boolean isAhead(StackWalker.StackFrame frame) {
    String file = "/" + frame.getClassName().replace('.', '/') + ".class";
    try (InputStream bytes = frame.getDeclaringClass().getResourceAsStream(file)) {
      if (bytes != null) {
        for (MethodModel method : ClassFile.of().parse(bytes.readAllBytes()).methods()) {
          if (method.methodName().equalsString(frame.getMethodName())
              && method.methodType().equalsString(frame.getDescriptor())
              && method.code().orElse(null) instanceof CodeAttribute code) {
            return isAhead(code, frame.getByteCodeIndex());
          }
        }
      }
      return false;
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  private static boolean isAhead(CodeAttribute code, int call) {
    NavigableMap<Integer, Instruction> instructions = new TreeMap<>();
    int index = 0;
    for (CodeElement element : code) {
      if (element instanceof Instruction instruction) {
        instructions.put(index, instruction);
        index += instruction.sizeInBytes();
      }
    }
    for (ExceptionCatch guard : code.exceptionHandlers()) {
      int handler = code.labelToBci(guard.handler());
      if (handler < call && instructions.get(handler) instanceof StoreInstruction caught) {
        int rethrow = rethrowOf(caught.slot(), instructions.tailMap(handler, false));
        if (rethrow > call
            && instructions.subMap(call, rethrow).values().stream()
                .noneMatch(each -> leaves(each, code, handler, rethrow))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A {@code catch} block may throw on in one branch, and recover in another. */
  private static boolean leaves(Instruction instruction, CodeAttribute code, int from, int to) {
    if (instruction instanceof BranchInstruction branch) {
      int target = code.labelToBci(branch.target());
      return target < from || target > to;
    }
    return instruction instanceof ReturnInstruction;
  }

  /** Where the variable is first thrown, or -1 if it gets another value before. */
  private static int rethrowOf(int slot, Map<Integer, Instruction> following) {
    boolean isLoaded = false;
    for (Map.Entry<Integer, Instruction> entry : following.entrySet()) {
      Instruction instruction = entry.getValue();
      if (isLoaded && instruction instanceof ThrowInstruction) {
        return entry.getKey();
      }
      if (instruction instanceof StoreInstruction store && store.slot() == slot) {
        break;
      }
      isLoaded = instruction instanceof LoadInstruction load && load.slot() == slot;
    }
    return -1;
  }
}
