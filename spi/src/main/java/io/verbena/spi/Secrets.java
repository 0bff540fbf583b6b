package io.verbena.spi;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes secrets, and what stands for one without giving it away. Any thread may call. */
public final class Secrets {
  private static final int NAME_BYTES = 16;

  private Secrets() {}

  /** Bytes that nobody can guess. */
  public static byte[] random(int bytes) {
    byte[] random = new byte[bytes];
    new SecureRandom().nextBytes(random);
    return random;
  }

  public static String randomHex(int bytes) {
    return HexFormat.of().formatHex(random(bytes));
  }

  /** A new SHA-256. */
  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  /** A short name that no other bytes have. */
  public static String nameFor(byte[] source) {
    MessageDigest digest = newDigest();
    digest.update(source);
    return nameFor(digest);
  }

  /** The same, for all that a digest has been given. */
  public static String nameFor(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest(), 0, NAME_BYTES);
  }

  /** The HMAC-SHA-256 of a subject, which only those who know the secret can make. */
  public static byte[] proof(byte[] secret, byte[] subject) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
      return mac.doFinal(subject);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HMAC-SHA-256", e);
    }
  }
}
