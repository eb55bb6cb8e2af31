package app.coffer.fs.trash;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.fs.Attributes;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.fs.ReadOnlyTree;
import app.coffer.os.Xattrs;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Versions that a person has asked to look at. Each is in the drive's root, read-only and under a name that no listing
 * has, so that its own program opens it without a copy in clear.
 */
final class ShownVersions {
    private static final int MOST = 64;
    private static final int LONGEST_STEM = 100;
    private static final int WRITE_BITS = 0222;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH.mm.ss", Locale.ROOT);

    private final FileTree tree;
    private final SequencedMap<Name, Slot> names = new LinkedHashMap<>();
    /** A program may hold one for longer than its name lasts. */
    private final Set<Node> nodes = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean isUsed;

    ShownVersions(FileTree tree) {
        this.tree = tree;
    }

    synchronized Name show(Item version) throws FsException {
        var text = version.current().name().text();
        int dot = text.lastIndexOf('.') > 0 && text.length() - text.lastIndexOf('.') < LONGEST_STEM
                ? text.lastIndexOf('.')
                : text.length();
        var stem = text.substring(0, dot)
                .codePoints()
                .limit(LONGEST_STEM)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        var saved = TIME.format(version.savedAt().atZone(ZoneId.systemDefault()));
        var wanted = Name.of(stem + " (as of " + saved + ")" + text.substring(dot));
        var slot = new Slot(version.slot().folder(), version.slot().name());
        var name = wanted;
        for (int number = 2;
                !names.getOrDefault(name, slot).equals(slot) || tree.find(tree.root(), name) != null;
                number++) {
            name = wanted.numbered(number, false);
        }
        names.putLast(name, slot);
        if (names.size() > MOST) {
            names.pollFirstEntry();
        }
        isUsed = true;
        return name;
    }

    /** Null if no version has that name. */
    @Nullable
    Entry find(Name name) throws FsException {
        Slot slot = null;
        if (isUsed) {
            synchronized (this) {
                slot = names.get(name);
            }
        }
        var entry = slot == null ? null : tree.find(slot.folder(), slot.name());
        if (entry == null) {
            return null;
        }
        synchronized (this) {
            nodes.add(entry.node());
        }
        return new Entry(entry.node(), asSeen(entry.node(), entry.attributes()));
    }

    /** One that has been restored meanwhile is an ordinary file again. */
    private boolean isShown(Node node) {
        if (!isUsed) {
            return false;
        }
        synchronized (this) {
            if (!nodes.contains(node)) {
                return false;
            }
        }
        var path = tree.pathOf(node);
        return path != null && FileTree.isInTrash(path);
    }

    void requireChangeable(Node node) throws FsException {
        if (isShown(node)) {
            throw new FsException(Errno.READ_ONLY);
        }
    }

    /** Of a file in the trash. */
    Attributes asSeen(Node node, Attributes attributes) {
        return isShown(node)
                ? attributes.with(attributes.mode() & ~WRITE_BITS, 1)
                : attributes.with(attributes.mode(), 0);
    }

    Xattrs xattrs(Node node, Xattrs changeable) throws FsException {
        return isShown(node) ? new ReadOnlyTree(tree).xattrs(node) : changeable;
    }
}
