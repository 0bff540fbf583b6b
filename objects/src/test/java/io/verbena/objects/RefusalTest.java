package io.verbena.objects;

import static io.verbena.ErrorKind.OBJECT;
import static io.verbena.ErrorKind.TYPE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.management.ThreadMXBean;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.ObjectType;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RefusalTest {
  private static final ObjectFormat<Object> ANY = ObjectFormat.of(Object.class);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  record Job(String name, List<Object> workers) {}

  record Link(Link next) {}

  record Box<T>(T content) {}

  record Positive(int value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  static class Legacy implements Serializable {
    private static final long serialVersionUID = 1;
    final Object content;

    Legacy(Object content) {
      this.content = content;
    }
  }

  static final class Stranger extends Legacy {
    private static final long serialVersionUID = 1;

    Stranger() {
      super(null);
    }
  }

  private static void expect(ErrorKind kind, ThrowingCallable code, String... words) {
    MpiException failure = catchThrowableOfType(MpiException.class, code);
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
  }

  private static MemorySegment forge(Consumer<Output> body) {
    Output output = new Output();
    output.putByte(Wire.OBJECT);
    body.accept(output);
    return output.finish();
  }

  private static void putClass(Output output, byte tag, String name, int shape) {
    output.putByte(tag);
    output.putCount(0);
    output.putText(name);
    output.putInt(shape);
  }

  private static void putList(Output output, int count) {
    output.putByte(Wire.COLLECTION);
    output.putByte((byte) Container.codeOf(new ArrayList<>()));
    output.putCount(count);
  }

  private static MemorySegment replace(MemorySegment message, String from, String to) {
    String bytes = new String(message.toArray(JAVA_BYTE), ISO_8859_1);
    assertThat(bytes).contains(from);
    return MemorySegment.ofArray(bytes.replace(from, to).getBytes(ISO_8859_1));
  }

  @Test
  void whatCannotBeEncodedIsNamedWithItsField() {
    Thread thread = Thread.currentThread();
    Object job = List.of(new Box<>(new Job("j", List.of(1, thread))));
    expect(OBJECT, () -> ANY.encode(job), "java.lang.Thread", "Job.workers");
    Object legacy = new Box<>(new Legacy(new Legacy(Map.of("k", thread))));
    expect(OBJECT, () -> ANY.encode(legacy), "java.lang.Thread", "Legacy.content");
    Object sorted = new TreeSet<String>((a, b) -> a.length() - b.length());
    expect(OBJECT, () -> ANY.encode(sorted), "Lambda", "TreeSet.comparator");
  }

  @Test
  void aCycleIsFoundBeforeItIsWrittenOftenAndDepthHasItsLimit() {
    for (int length = 1; length < 20; length++) {
      List<Object> start = new ArrayList<>(List.of(new byte[10_000]));
      Object next = start;
      for (int i = 0; i < length; i++) {
        next = new Box<>(next);
      }
      start.add(next);
      expect(OBJECT, () -> ANY.encode(List.of(start)), "contains itself");
    }
    Link chain = null;
    for (int i = 0; i < Descent.DEPTH_LIMIT; i++) {
      chain = new Link(chain);
    }
    assertThat(ANY.encode(ANY.decode(ANY.encode(chain))).mismatch(ANY.encode(chain))).isNegative();
    Link deeper = new Link(chain);
    expect(OBJECT, () -> ANY.encode(deeper), "10000 levels", "Link.next");
    MemorySegment abyss =
        forge(output -> IntStream.range(0, 100_000).forEach(_ -> output.putByte(Wire.OPTIONAL)));
    expect(OBJECT, () -> ANY.decode(abyss), "10000 levels");
    ObjectFormat<Legacy> legacy = ObjectFormat.of(Legacy.class);
    Legacy old = Stream.iterate(new Legacy(null), Legacy::new).skip(9000).findFirst().orElseThrow();
    assertThat(legacy.encode(legacy.decode(legacy.encode(old))).mismatch(legacy.encode(old)))
        .isNegative();
    Legacy older = Stream.iterate(old, Legacy::new).skip(2000).findFirst().orElseThrow();
    expect(OBJECT, () -> legacy.decode(legacy.encode(older)), "10000 levels");
  }

  @Test
  void theDeclaredTypeIsCheckedThroughout() {
    var format = ObjectFormat.of(new ObjectType<Map<String, Box<List<? extends Number>>>>() {});
    Object right = Map.of("a", new Box<>(List.of(1L, 2.0)));
    assertThat((Object) format.decode(ANY.encode(right))).isEqualTo(right);
    MemorySegment wrong = ANY.encode(Map.of("a", new Box<>(List.of("text"))));
    expect(TYPE, () -> format.decode(wrong), "String where a java.lang.Number", "Box.content");
    expect(TYPE, () -> format.decode(ANY.encode(Map.of(1, 2))), "Integer where a java.lang.String");
    expect(TYPE, () -> format.decode(MemorySegment.ofArray(new byte[4])), "not an object");
    MemorySegment otherVersion =
        forge(output -> putClass(output, Wire.RECORD, Link.class.getName(), 7));
    expect(TYPE, () -> ANY.decode(otherVersion), "another version", "Link");
  }

  @Test
  void constructorsStillCheckAndNoKeyIsLost() {
    MemorySegment zero = replace(ANY.encode(new Positive(0x41414141)), "AAAA", "\0\0\0\0");
    expect(OBJECT, () -> ANY.decode(zero), "constructor of", "Positive", "not positive");
    Set<Object> twins = Collections.newSetFromMap(new IdentityHashMap<>());
    Collections.addAll(twins, new Positive(1), new Positive(1));
    expect(OBJECT, () -> ANY.decode(ANY.encode(twins)), "only 1 of 2");
  }

  @Test
  void serializableClassesPassOnlyIfDeclaredOrAllowed() {
    MemorySegment stranger = ANY.encode(new Legacy(new Stranger[] {new Stranger()}));
    ObjectFormat<Legacy> legacy = ObjectFormat.of(Legacy.class);
    assertThat(legacy.decode(ANY.encode(new Legacy(List.of(3)))).content).isEqualTo(List.of(3));
    expect(OBJECT, () -> legacy.decode(stranger), "filter refuses", "Stranger", "allowing");
    expect(OBJECT, () -> ANY.decode(stranger), "filter refuses", "Legacy");
    assertThat(ANY.allowing(Stranger.class).decode(stranger)).isInstanceOf(Legacy.class);
    assertThat(legacy.allowing(name -> name.endsWith("Stranger")).decode(stranger).content)
        .isInstanceOf(Stranger[].class);
    InvocationHandler handler = (InvocationHandler & Serializable) (_, _, _) -> null;
    Object proxy =
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Runnable.class}, handler);
    expect(OBJECT, () -> ANY.allowing(_ -> true).decode(ANY.encode(proxy)), "proxy");
  }

  @Test
  void aRefusedClassIsNeverLoadedWhateverTheMessageCallsIt() {
    List<String> asked = new ArrayList<>();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread()
        .setContextClassLoader(
            new ClassLoader(before) {
              @Override
              public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name);
              }
            });
    ObjectFormat<Object> watched = ObjectFormat.of(Object.class);
    Thread.currentThread().setContextClassLoader(before);
    String name = Stranger.class.getName();
    for (byte tag : new byte[] {Wire.RECORD, Wire.ENUM, Wire.ARRAY, Wire.CUSTOM}) {
      for (String form : List.of(name, "[[L" + name + ";", "[L" + name, name.replace('.', '/'))) {
        expect(OBJECT, () -> watched.decode(forge(out -> putClass(out, tag, form, 0))), "Stranger");
      }
    }
    expect(OBJECT, () -> watched.decode(ANY.encode(new Stranger())), "filter refuses");
    assertThat(asked).isEmpty();
    assertThat(watched.decode(ANY.encode(new Link(null)))).isEqualTo(new Link(null));
    assertThat(asked).containsExactly(Link.class.getName());
  }

  /** Gives the failure, if any. What it allocates must not depend on what the message claims. */
  private static MpiException decodeFrugally(MemorySegment message) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    MpiException failure = catchThrowableOfType(MpiException.class, () -> ANY.decode(message));
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
        .isLessThan((8 << 20) + 100 * message.byteSize());
    if (failure != null) {
      assertThat(failure.kind()).as(failure.getMessage()).isIn(OBJECT, TYPE);
    }
    return failure;
  }

  @Test
  void claimedLengthsAllocateNothing() {
    int many = 100_000_000;
    String lengthOfFive = "\0\0\0\5";
    String huge = "\5\0\0\0";
    for (MemorySegment message :
        List.of(
            forge(output -> putList(output, many)),
            forge(
                output -> {
                  IntStream.range(0, 90).forEach(_ -> putList(output, 100_000));
                  output.putPrimitives(new byte[100_000]);
                }),
            forge(
                output -> {
                  output.putByte(Wire.STRING);
                  output.putCount(2L * many);
                }),
            forge(
                output -> {
                  putClass(output, Wire.ARRAY, "[J", 0);
                  output.putCount(many);
                }),
            replace(
                ANY.encode(BitSet.valueOf(new long[] {-1, -1, -1, -1, -1})), lengthOfFive, huge))) {
      assertThat(decodeFrugally(message)).hasMessageContaining("malformed");
    }
  }

  @Test
  void everyTruncationIsRefusedAndNoMutationDoesHarm() {
    Random random = new Random(1);
    int refused = 0;
    for (int seed = 0; seed < 150; seed++) {
      MemorySegment message = ANY.encode(new RandomObjects(seed).next(3));
      ANY.decode(message);
      for (int turn = 0; turn < 20; turn++) {
        assertThat(decodeFrugally(message.asSlice(0, random.nextLong(message.byteSize()))))
            .isNotNull();
        byte[] bytes = message.toArray(JAVA_BYTE);
        bytes[random.nextInt(Math.min(bytes.length, 600))] = (byte) random.nextInt();
        refused += decodeFrugally(MemorySegment.ofArray(bytes)) == null ? 0 : 1;
      }
    }
    assertThat(refused).isGreaterThan(500);
  }

  @Test
  void hashingCannotBeMadeEndless() {
    Set<Object> root = new HashSet<>();
    Set<Object> left = root;
    Set<Object> right = new HashSet<>();
    for (int i = 0; i < 100; i++) {
      Set<Object> nextLeft = new HashSet<>(Set.of("marked"));
      Set<Object> nextRight = new HashSet<>();
      Collections.addAll(left, nextLeft, nextRight);
      Collections.addAll(right, nextLeft, nextRight);
      left = nextLeft;
      right = nextRight;
    }
    MemorySegment laughs = ANY.encode(new Legacy(root));
    expect(OBJECT, () -> ANY.allowing(Legacy.class).decode(laughs), "by sharing");

    MemorySegment onion =
        forge(
            output -> {
              for (int level = 0; level < 5000; level++) {
                output.putByte(Wire.COLLECTION);
                output.putByte((byte) Container.codeOf(new HashSet<>()));
                output.putCount(1);
              }
              putList(output, 100_000);
              output.putPrimitives(new byte[100_000]);
            });
    expect(OBJECT, () -> ANY.decode(onion), "levels of other keys");

    Object alike = IntStream.range(0, 50_000).mapToObj(i -> List.of(i, -31 * i)).toList();
    MemorySegment asSet = ANY.encode(alike);
    asSet.set(JAVA_BYTE, 2, (byte) Container.codeOf(new HashSet<>()));
    expect(OBJECT, () -> ANY.decode(asSet), "50000 keys collide");
    Set<Long> packed = new HashSet<>();
    IntStream.range(0, 10_000).forEach(i -> packed.add((long) i << 32 | i));
    assertThat(ANY.decode(ANY.encode(packed))).isEqualTo(packed);
  }
}
