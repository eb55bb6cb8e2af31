package app.coffer.crypto;

import app.coffer.api.CipherCombo;
import java.security.SecureRandom;

/**
 * The JDK uses the processor's AES instructions only once the caller is compiled; until then GCM runs some thirty
 * times slower. Half a second of sealing throwaway data, while scrypt runs, gets it there before the first file. OpenSSL
 * only has to be loaded.
 */
public final class WarmUp {
    private WarmUp() {}

    public static void inBackground(SecureRandom random) {
        Thread.ofPlatform().daemon().name("cipher-warm-up").start(() -> now(random));
    }

    public static void now(SecureRandom random) {
        try (var keys = MasterKeys.generate(random)) {
            var cipher = new ContentCipher(CipherCombo.SIV_GCM, keys, random);
            if (OpenSslSealer.AES_GCM == null) {
                roundTrips(cipher, 20_000, 64);
                roundTrips(cipher, 8_000, 8192);
            }
        }
    }

    /** For any cipher, before it is timed: enough calls to have it compiled, with few bytes. */
    public static void briefly(ContentCipher cipher) {
        roundTrips(cipher, 10_000, 128);
    }

    private static void roundTrips(ContentCipher cipher, int rounds, int length) {
        var header = cipher.newHeader();
        var clear = new byte[length];
        var sealed = new byte[length + cipher.combo().overhead()];
        try {
            for (int round = 0; round < rounds; round++) {
                cipher.sealChunk(header, round, clear, 0, length, sealed, 0);
                cipher.openChunk(header, round, sealed, 0, sealed.length, clear, 0);
            }
        } catch (NotAuthenticException e) {
            throw new IllegalStateException(e);
        }
    }
}
