package app.coffer.daemon;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import app.coffer.format.Layout;
import app.coffer.sync.ClientFiles;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells when a name that looks like a sync client's copy comes or goes among the ciphertext, far more cheaply than a
 * walk would. It compares the folders' times, since watches are few and the sync client needs them. One thread's.
 */
final class ConflictHints {
    private static final int CONTENT_DEPTH = 2;
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w-]+={0,2}\\.c9[rs]");

    private final Path data;
    private final Map<Path, Seen> folders = new HashMap<>();

    private record Seen(int depth, FileTime changed, Set<String> copies) {}

    ConflictHints(Path vault) {
        data = vault.resolve(Layout.DATA_FOLDER);
    }

    /** With their depths. */
    Map<Path, Integer> changedFolders() {
        var changed = new HashMap<Path, Integer>();
        if (!folders.containsKey(data)) {
            changed.put(data, 0);
        }
        folders.forEach((folder, seen) -> {
            try {
                if (!Files.getLastModifiedTime(folder, NOFOLLOW_LINKS).equals(seen.changed)) {
                    changed.put(folder, seen.depth);
                }
            } catch (IOException _) {
                changed.put(folder, seen.depth);
            }
        });
        return changed;
    }

    /** Returns whether a copy has come or gone. */
    boolean readAgain(Map<Path, Integer> changed) {
        boolean news = false;
        for (var folder : changed.entrySet()) {
            news |= read(folder.getKey(), folder.getValue());
        }
        return news;
    }

    private boolean read(Path folder, int depth) {
        var before = folders.remove(folder);
        var copies = new HashSet<String>();
        boolean news = false;
        try {
            var attributes = Files.readAttributes(folder, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (!attributes.isDirectory()) {
                throw new NotDirectoryException(folder.toString());
            }
            try (var children = Files.newDirectoryStream(folder)) {
                for (var child : children) {
                    var name = String.valueOf(child.getFileName());
                    if (depth == CONTENT_DEPTH && looksLikeCopy(name)) {
                        copies.add(name);
                    } else if (depth < CONTENT_DEPTH
                            && !folders.containsKey(child)
                            && Files.isDirectory(child, NOFOLLOW_LINKS)) {
                        news |= read(child, depth + 1);
                    }
                }
            }
            folders.put(folder, new Seen(depth, attributes.lastModifiedTime(), Set.copyOf(copies)));
        } catch (IOException | DirectoryIteratorException _) {
            // It is gone. Its parent's time tells if it comes back.
        }
        return news || !copies.equals(before == null ? Set.of() : before.copies);
    }

    /** Encrypted names are padded Base64, so their length is a multiple of four, as is that of their suffix. */
    private static boolean looksLikeCopy(String name) {
        return name.contains(".c9")
                && !name.equals(Layout.OWN_ID_FILE)
                && !ClientFiles.isTemporary(name)
                && !(name.length() % 4 == 0 && PLAIN_NAME.matcher(name).matches());
    }
}
