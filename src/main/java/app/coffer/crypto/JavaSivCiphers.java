package app.coffer.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.macs.CMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** From BouncyCastle and the JDK. */
final class JavaSivCiphers implements SivCiphers {
    private final CMac cmac = new CMac(AESEngine.newInstance());
    private final Cipher counter = Primitives.cipher("AES/CTR/NoPadding");
    private final SecretKeySpec counterKey;

    JavaSivCiphers(byte[] macKey, byte[] counterKey) {
        this.counterKey = Primitives.aesKey(counterKey);
        cmac.init(new KeyParameter(macKey));
    }

    @Override
    public byte[] mac(byte[] input) {
        var output = new byte[BLOCK];
        cmac.update(input, 0, input.length);
        cmac.doFinal(output, 0);
        return output;
    }

    @Override
    public byte[] counterMode(byte[] firstCounter, byte[] input, int from) {
        try {
            counter.init(Cipher.ENCRYPT_MODE, counterKey, new IvParameterSpec(firstCounter));
            return counter.doFinal(input, from, input.length - from);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
