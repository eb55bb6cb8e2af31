package app.coffer.crypto;

import static app.coffer.crypto.OpenSsl.DECRYPT;
import static app.coffer.crypto.OpenSsl.ENCRYPT;
import static app.coffer.crypto.OpenSsl.require;

import app.coffer.api.CipherCombo;
import app.coffer.crypto.OpenSsl.Algorithm;
import app.coffer.os.syscalls.NativeCall;
import java.lang.ref.Reference;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-GCM or ChaCha20-Poly1305 from {@link OpenSsl}. The bytes are copied through native memory, so nothing that is not
 * authentic reaches the caller.
 */
final class OpenSslSealer implements Sealer {
    private static final int NONCE = CipherCombo.SIV_GCM.nonceBytes();
    private static final int TAG = CipherCombo.SIV_GCM.overhead() - NONCE;
    private static final int EVP_CTRL_AEAD_GET_TAG = 0x10;
    private static final int EVP_CTRL_AEAD_SET_TAG = 0x11;

    /** Each is null where the system does not offer it. */
    static final @Nullable Algorithm AES_GCM = Algorithm.fetch("AES-256-GCM");

    static final @Nullable Algorithm CHACHA20_POLY1305 = Algorithm.fetch("ChaCha20-Poly1305");

    private final OpenSsl evp;
    private final long context;

    /** The context keeps the schedule of this key. */
    private @Nullable SecretKeySpec keyed;

    OpenSslSealer(Algorithm algorithm) {
        evp = algorithm.evp();
        context = algorithm.newContext(this);
    }

    @Override
    public byte[] binding(byte[] headerNonce, long chunk) {
        return GcmSealer.associatedData(headerNonce, chunk);
    }

    @Override
    public void seal(SecretKeySpec key, byte[] binding, byte[] clear, int from, int length, byte[] sealed, int at)
            throws GeneralSecurityException {
        try (var call = NativeCall.begin()) {
            int nonce = call.reserve(NONCE + length + TAG);
            int text = nonce + NONCE;
            call.bytes().put(nonce, sealed, at, NONCE).put(text, clear, from, length);
            long written = crypt(call, key, binding, nonce, length, ENCRYPT);
            require(call.invoke(evp.finish(), context, call.addressOf(text + length), written, 0, 0, 0));
            require(call.invoke(
                    evp.control(), context, EVP_CTRL_AEAD_GET_TAG, TAG, call.addressOf(text + length), 0, 0));
            call.bytes().get(text, sealed, at + NONCE, length + TAG);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public void open(SecretKeySpec key, byte[] binding, byte[] sealed, int from, int length, byte[] clear, int at)
            throws GeneralSecurityException {
        int count = length - NONCE - TAG;
        if (count < 0) {
            throw new AEADBadTagException();
        }
        try (var call = NativeCall.begin()) {
            int nonce = call.reserve(length);
            long tag = call.addressOf(nonce + NONCE + count);
            call.bytes().put(nonce, sealed, from, length);
            long written = crypt(call, key, binding, nonce, count, DECRYPT);
            require(call.invoke(evp.control(), context, EVP_CTRL_AEAD_SET_TAG, TAG, tag, 0, 0));
            if ((int) call.invoke(evp.finish(), context, tag, written, 0, 0, 0) != 1) {
                throw new AEADBadTagException();
            }
            call.bytes().get(nonce + NONCE, clear, at, count);
            // A header's cleartext is a key, and the memory is lent on.
            call.bytes().put(nonce + NONCE, new byte[Math.min(count, CipherCombo.HEADER_PAYLOAD_BYTES)]);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Turns the text after the nonce into the other, in place. Returns the address at which OpenSSL puts lengths. */
    private long crypt(NativeCall call, SecretKeySpec key, byte[] binding, int nonce, int length, int direction)
            throws GeneralSecurityException {
        start(call, key, call.addressOf(nonce), direction);
        long written = call.addressOf(call.reserve(Integer.BYTES));
        if (binding.length > 0) {
            int associated = call.reserve(binding.length);
            call.bytes().put(associated, binding);
            require(call.invoke(evp.update(), context, 0, written, call.addressOf(associated), binding.length, 0));
        }
        if (length > 0) {
            long text = call.addressOf(nonce + NONCE);
            require(call.invoke(evp.update(), context, text, written, text, length, 0));
        }
        return written;
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two keys costs as much as setting one.
    private void start(NativeCall call, SecretKeySpec key, long nonce, int direction) throws GeneralSecurityException {
        if (key == keyed) {
            require(call.invoke(evp.init(), context, 0, 0, 0, nonce, direction));
            return;
        }
        keyed = null;
        var secret = key.getEncoded();
        if (secret.length != MasterKeys.KEY_BYTES) {
            throw new GeneralSecurityException("not a 256-bit key");
        }
        try {
            OpenSsl.setKey(call, secret, lent -> call.invoke(evp.init(), context, 0, 0, lent, nonce, direction));
        } finally {
            Arrays.fill(secret, (byte) 0);
        }
        keyed = key;
    }
}
