package io.verbena.bench.results;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Saved results, which every later Verbena must be able to open. Any thread may call. */
public final class Json {
  private static final String FORMAT = "verbena-bench";

  /** A key that older readers can do without needs no new version: they pass over it. */
  private static final int VERSION = 1;

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .changeDefaultPropertyInclusion(
              keys -> keys.withValueInclusion(JsonInclude.Include.NON_NULL))
          .annotationIntrospector(new RequiredPrimitives())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  /** Else a number that a file lacks would read as zero. */
  @SuppressWarnings("serial")
  private static final class RequiredPrimitives extends NopAnnotationIntrospector {
    @Override
    public Boolean hasRequiredMarker(MapperConfig<?> config, AnnotatedMember member) {
      return member.getRawType().isPrimitive();
    }
  }

  private Json() {}

  public static String of(Results results) {
    ObjectNode file = MAPPER.createObjectNode().put("format", FORMAT).put("version", VERSION);
    file.setAll(MAPPER.<ObjectNode>valueToTree(results));
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(file) + "\n";
  }

  /** Throws {@link IllegalArgumentException} with the place and the cause of a mistake. */
  public static Results parse(String text) {
    JsonNode file = tree(text);
    if (!FORMAT.equals(file.path("format").stringValue(null))) {
      throw new IllegalArgumentException(
          "it is JSON, but lacks the \"format\": \"" + FORMAT + "\" of saved results");
    }
    JsonNode version = file.path("version");
    if (!version.isInt() || version.intValue() < 1) {
      throw new IllegalArgumentException("\"version\" must be a whole number from 1 up");
    }
    if (version.intValue() > VERSION) {
      throw new IllegalArgumentException(
          "it has format version %s, and this Verbena reads up to %s: open it with a newer one"
              .formatted(version.intValue(), VERSION));
    }
    try {
      return MAPPER.treeToValue(file, Results.class);
    } catch (ValueInstantiationException e) {
      String cause = String.valueOf(e.getCause() == null ? e : e.getCause().getMessage());
      throw new IllegalArgumentException(
          e.getPath().isEmpty() ? cause : place(e) + ": " + cause, e);
    } catch (DatabindException e) {
      JsonNode value = file.at(place(e));
      String fault = value.isMissingNode() ? " is missing" : " cannot be " + describe(value);
      throw new IllegalArgumentException(place(e) + fault, e);
    }
  }

  private static JsonNode tree(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      String cause = e.getOriginalMessage().replaceFirst("( \\(start marker|: enable `).*", "");
      throw new IllegalArgumentException("the JSON is broken" + line + ": " + cause, e);
    }
  }

  /** As a JSON pointer. */
  private static String place(DatabindException failure) {
    return failure.getPath().stream()
        .map(step -> "/" + (step.getIndex() < 0 ? step.getPropertyName() : step.getIndex()))
        .collect(joining());
  }

  private static String describe(JsonNode value) {
    return value.isArray() ? "an array" : value.isObject() ? "an object" : value.toString();
  }
}
