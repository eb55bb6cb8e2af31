package app.coffer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The password in a file, or in a program's output: its first line. */
final class PasswordText {
    static final int MAX_BYTES = 64 * 1024;
    private static final char MARK = '\uFEFF';

    private PasswordText() {}

    /** A byte-order mark and the line's end are not part of it; spaces are. Wipes the bytes. */
    static Password parse(byte[] line, String source) throws CofferException {
        try {
            if (line.length > MAX_BYTES) {
                throw new CofferException(Reason.USAGE, "The first line of " + source + " is too long for a password.");
            }
            var text = charsetOf(line).newDecoder().decode(ByteBuffer.wrap(line));
            var password = Password.of(withoutMarks(text));
            Arrays.fill(text.array(), '\0');
            return password;
        } catch (CharacterCodingException _) {
            throw new CofferException(
                    Reason.USAGE, "The password in " + source + " is not UTF-8 or UTF-16 text. Save it as UTF-8.");
        } finally {
            Arrays.fill(line, (byte) 0);
        }
    }

    /** UTF-16 if the text starts with its byte-order mark, either way round. */
    static Charset charsetOf(byte[] text) {
        char start = text.length < Character.BYTES ? 0 : ByteBuffer.wrap(text).getChar();
        return start == MARK || start == Character.reverseBytes(MARK) ? StandardCharsets.UTF_16 : UTF_8;
    }

    private static CharBuffer withoutMarks(CharBuffer text) {
        int start = !text.isEmpty() && text.charAt(0) == MARK ? 1 : 0;
        int end = text.length();
        for (char ending : new char[] {'\n', '\r'}) {
            end -= end > start && text.charAt(end - 1) == ending ? 1 : 0;
        }
        return text.subSequence(start, end);
    }
}
