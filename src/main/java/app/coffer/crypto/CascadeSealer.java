package app.coffer.crypto;

import app.coffer.api.CipherCombo;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Ciphers in counter mode inside AES-GCM, which authenticates them all and so adds the only overhead. The key that it is
 * given enters no cipher: each layer's comes from it through HKDF, and tells nothing of the others'.
 */
final class CascadeSealer implements Sealer {
    private static final int NONCE = CipherCombo.SIV_GCM.nonceBytes();
    private static final int OVERHEAD = CipherCombo.SIV_GCM.overhead();

    private final Sealer outer = Ciphers.gcm();
    private final List<CounterLayer> inner;

    /** What the layers are keyed for now: a file's chunks come in runs, so its keys are derived once for many. */
    private @Nullable Keyed keyed;

    private record Keyed(SecretKeySpec given, SecretKeySpec outer) {}

    /** From the innermost. */
    CascadeSealer(CounterLayer... inner) {
        this.inner = List.of(inner);
    }

    @Override
    public byte[] binding(byte[] headerNonce, long chunk) {
        return outer.binding(headerNonce, chunk);
    }

    @Override
    public void seal(SecretKeySpec key, byte[] binding, byte[] clear, int from, int length, byte[] sealed, int at)
            throws GeneralSecurityException {
        var outerKey = keyLayers(key);
        var nonce = Arrays.copyOfRange(sealed, at, at + NONCE);
        System.arraycopy(clear, from, sealed, at + NONCE, length);
        inner.forEach(layer -> layer.apply(nonce, sealed, at + NONCE, length));
        outer.seal(outerKey, binding, sealed, at + NONCE, length, sealed, at);
    }

    @Override
    public void open(SecretKeySpec key, byte[] binding, byte[] sealed, int from, int length, byte[] clear, int at)
            throws GeneralSecurityException {
        var nonce = Arrays.copyOfRange(sealed, from, from + NONCE);
        outer.open(keyLayers(key), binding, sealed, from, length, clear, at);
        inner.reversed().forEach(layer -> layer.apply(nonce, clear, at, length - OVERHEAD));
    }

    /** Returns the outer layer's key. */
    private SecretKeySpec keyLayers(SecretKeySpec key) {
        if (keyed == null || !keyed.given().equals(key)) {
            keyed = null;
            var secret = key.getEncoded();
            inner.forEach(layer -> layer.takeOverKey(layerKey(secret, layer.name())));
            keyed = new Keyed(key, Primitives.takeOverKey(layerKey(secret, "aes")));
            Arrays.fill(secret, (byte) 0);
        }
        return keyed.outer();
    }

    private static byte[] layerKey(byte[] secret, String layer) {
        return Hmacs.derive("coffer layer 1 " + layer, secret, new byte[0], MasterKeys.KEY_BYTES);
    }
}
