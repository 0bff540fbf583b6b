package io.verbena.objects;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the {@link RecordCode} of a record class: a hidden class whose constants are handles to the
 * accessors and the canonical constructor. So it reaches private records, boxes nothing, and
 * compiles as code written for that record would.
 */
final class RecordCompiler {
  private static final ClassDesc SELF = ClassDesc.of(RecordCode.class.getName() + "Of");
  private static final ClassDesc ENCODER = describe(Encoder.class);
  private static final ClassDesc DECODER = describe(Decoder.class);
  private static final ClassDesc OUTPUT = describe(Output.class);
  private static final ClassDesc INPUT = describe(Input.class);
  private static final ClassDesc DECLARED = describe(Declared.class);
  private static final ClassDesc RECORDS = CD_Object.arrayType();

  private static final MethodTypeDesc WRITE =
      MethodTypeDesc.of(CD_void, ENCODER, OUTPUT, CD_Object);
  private static final MethodTypeDesc READ =
      MethodTypeDesc.of(CD_Object, DECODER, INPUT, DECLARED.arrayType());
  private static final MethodTypeDesc WRITE_ALL =
      MethodTypeDesc.of(CD_void, ENCODER, OUTPUT, RECORDS, CD_int, CD_int);
  private static final MethodTypeDesc READ_ALL =
      MethodTypeDesc.of(CD_void, DECODER, INPUT, DECLARED.arrayType(), RECORDS, CD_int, CD_int);

  /** The slots of the parameters that all four methods begin with. */
  private static final int CODER = 1;

  private static final int BYTES = 2;

  private final Class<?> type;
  private final RecordComponent[] components;

  /** The accessors, and last the constructor, all with Object for every reference type. */
  private final List<MethodHandle> handles = new ArrayList<>();

  private RecordCompiler(Class<?> type) throws ReflectiveOperationException {
    this.type = type;
    components = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      parameters[i] = components[i].getType();
      Method accessor = components[i].getAccessor();
      accessor.setAccessible(true);
      add(MethodHandles.lookup().unreflect(accessor));
    }
    Constructor<?> constructor = type.getDeclaredConstructor(parameters);
    constructor.setAccessible(true);
    add(MethodHandles.lookup().unreflectConstructor(constructor).asFixedArity());
  }

  private void add(MethodHandle handle) {
    handles.add(handle.asType(handle.type().erase()));
  }

  static RecordCode compile(Class<?> type) {
    try {
      RecordCompiler compiler = new RecordCompiler(type);
      byte[] bytes = ClassFile.of().build(SELF, compiler::build);
      Class<?> code =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(bytes, compiler.handles, true)
              .lookupClass();
      return (RecordCode) code.getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new Refusal("the record " + type.getName() + " is out of reach: " + e.getMessage());
    }
  }

  private void build(ClassBuilder builder) {
    int open = ClassFile.ACC_PUBLIC;
    builder
        .withFlags(ClassFile.ACC_FINAL)
        .withInterfaceSymbols(describe(RecordCode.class))
        .withMethodBody(
            INIT_NAME,
            MTD_void,
            open,
            code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
        .withMethodBody("write", WRITE, open, this::write)
        .withMethodBody("read", READ, open, this::read)
        .withMethodBody("writeAll", WRITE_ALL, open, RecordCompiler::writeAll)
        .withMethodBody("readAll", READ_ALL, open, RecordCompiler::readAll);
  }

  /** For each: {@code output.putInt(record.x())} or {@code encoder.write(record.x(), "R.x")}. */
  private void write(CodeBuilder code) {
    int record = code.parameterSlot(2);
    for (int i = 0; i < components.length; i++) {
      Class<?> kind = components[i].getType();
      code.aload(kind.isPrimitive() ? BYTES : CODER).ldc(handle(i)).aload(record);
      invokeHandle(code, i);
      if (kind.isPrimitive()) {
        code.invokevirtual(OUTPUT, method("put", kind), MethodTypeDesc.of(CD_void, describe(kind)));
      } else {
        code.ldc(fieldName(i))
            .invokevirtual(ENCODER, "write", MethodTypeDesc.of(CD_void, CD_Object, CD_String));
      }
    }
    code.return_();
  }

  /** {@code return new R(input.getInt(), decoder.read(components[1], "R.y"), ...)} */
  private void read(CodeBuilder code) {
    int declared = code.parameterSlot(2);
    code.ldc(handle(components.length));
    for (int i = 0; i < components.length; i++) {
      Class<?> kind = components[i].getType();
      if (kind.isPrimitive()) {
        code.aload(BYTES)
            .invokevirtual(INPUT, method("get", kind), MethodTypeDesc.of(describe(kind)));
      } else {
        code.aload(CODER).aload(declared).loadConstant(i).aaload().ldc(fieldName(i));
        code.invokevirtual(DECODER, "read", MethodTypeDesc.of(CD_Object, DECLARED, CD_String));
      }
    }
    invokeHandle(code, components.length);
    code.areturn();
  }

  private static void writeAll(CodeBuilder code) {
    int records = code.parameterSlot(2);
    int index = code.parameterSlot(3);
    Label start = beginLoop(code, index);
    code.aload(0).aload(CODER).aload(BYTES).aload(records).iload(index).aaload();
    code.invokevirtual(SELF, "write", WRITE).iinc(index, 1).goto_(start);
  }

  private static void readAll(CodeBuilder code) {
    int declared = code.parameterSlot(2);
    int records = code.parameterSlot(3);
    int index = code.parameterSlot(4);
    Label start = beginLoop(code, index);
    code.aload(records).iload(index).aload(0).aload(CODER).aload(BYTES).aload(declared);
    code.invokevirtual(SELF, "read", READ).aastore().iinc(index, 1).goto_(start);
  }

  /** Returns from the method once the index has reached the parameter after it. */
  private static Label beginLoop(CodeBuilder code, int index) {
    Label start = code.newBoundLabel();
    Label body = code.newLabel();
    code.iload(index).iload(index + 1).if_icmplt(body).return_().labelBinding(body);
    return start;
  }

  private static DynamicConstantDesc<?> handle(int index) {
    return DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, CD_MethodHandle, index);
  }

  private void invokeHandle(CodeBuilder code, int index) {
    MethodTypeDesc signature = handles.get(index).type().describeConstable().orElseThrow();
    code.invokevirtual(CD_MethodHandle, "invokeExact", signature);
  }

  private String fieldName(int index) {
    return type.getName() + "." + components[index].getName();
  }

  private static String method(String verb, Class<?> primitive) {
    String name = primitive.getName();
    return verb + Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }
}
