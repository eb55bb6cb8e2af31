package app.coffer.fs;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.os.Special;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * For Windows and macOS, whose programs expect case not to matter: a name that is not found stands for the one entry
 * that differs from it only in case. Two such entries, made on Linux, each answer to their exact name alone.
 */
public final class AnyCaseTree extends ForwardingTree {
    private static final long FRESH_MILLIS = 1000;
    private static final int MOST_FOLDERS = 64;

    private final InstantSource clock;

    /** Without it, making each file would list its whole folder. A name in it may be gone by now. */
    private final Cache<Node, Spellings> spellings = Caffeine.newBuilder()
            .maximumSize(MOST_FOLDERS)
            .executor(Runnable::run)
            .build();

    private record Spellings(Map<String, Set<Name>> byFoldedName, long millis) {
        void add(Name name) {
            byFoldedName
                    .computeIfAbsent(fold(name), _ -> ConcurrentHashMap.newKeySet())
                    .add(name);
        }
    }

    public AnyCaseTree(FileTree inner, InstantSource clock) {
        super(inner);
        this.clock = clock;
    }

    @Override
    protected void beforeChange() {}

    @Override
    public Entry lookup(Node folder, Name name) throws FsException {
        try {
            return super.lookup(folder, name);
        } catch (FsException e) {
            return super.lookup(folder, otherSpelling(folder, name, e));
        }
    }

    @Override
    public Node lookupFolder(Node folder, Name name) throws FsException {
        try {
            return super.lookupFolder(folder, name);
        } catch (FsException e) {
            return super.lookupFolder(folder, otherSpelling(folder, name, e));
        }
    }

    @Override
    public Handle create(Node folder, Name name, int mode) throws FsException {
        return super.create(folder, forNew(folder, name), mode);
    }

    @Override
    public Entry createFolder(Node folder, Name name, int mode) throws FsException {
        return super.createFolder(folder, forNew(folder, name), mode);
    }

    @Override
    public Entry createLink(Node folder, Name name, String target) throws FsException {
        return super.createLink(folder, forNew(folder, name), target);
    }

    @Override
    public Entry createSpecial(Node folder, Name name, Special special, int mode) throws FsException {
        return super.createSpecial(folder, forNew(folder, name), special, mode);
    }

    @Override
    public Entry hardLink(Node node, Node folder, Name name) throws FsException {
        return super.hardLink(node, folder, forNew(folder, name));
    }

    @Override
    public void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        super.exchange(folder, actual(folder, name), otherFolder, actual(otherFolder, otherName));
    }

    @Override
    public Draft draft(Node folder, int mode) throws FsException {
        var draft = super.draft(folder, mode);
        return new WrappedDraft(
                draft.handle(), (name, replace) -> draft.publish(forNew(folder, name), replace), draft::close);
    }

    @Override
    public void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        var source = actual(folder, name);
        var target = forNew(newFolder, newName);
        boolean changesCase = folder.equals(newFolder) && target.equals(source);
        super.rename(folder, source, newFolder, changesCase ? newName : target, replace);
    }

    @Override
    public void remove(Node folder, Name name, Runnable whenGone) throws FsException {
        super.remove(folder, actual(folder, name), whenGone);
    }

    @Override
    public void removeFolder(Node folder, Name name) throws FsException {
        super.removeFolder(folder, actual(folder, name));
    }

    private Name otherSpelling(Node folder, Name name, FsException failure) throws FsException {
        var other = failure.is(Errno.NOT_FOUND) ? uniqueMatch(folder, name) : name;
        if (other.equals(name)) {
            throw failure;
        }
        return other;
    }

    private Name forNew(Node folder, Name name) throws FsException {
        var actual = actual(folder, name);
        spellingsIn(folder).add(name);
        return actual;
    }

    private Name actual(Node folder, Name name) throws FsException {
        return exists(folder, name) ? name : uniqueMatch(folder, name);
    }

    /** The name itself, unless exactly one entry differs from it only in case. */
    private Name uniqueMatch(Node folder, Name name) throws FsException {
        var matches = new ArrayList<Name>();
        for (var candidate : spellingsIn(folder).byFoldedName.getOrDefault(fold(name), Set.of())) {
            if (exists(folder, candidate)) {
                matches.add(candidate);
            }
        }
        return matches.size() == 1 ? matches.getFirst() : name;
    }

    private Spellings spellingsIn(Node folder) throws FsException {
        var known = spellings.getIfPresent(folder);
        long now = clock.millis();
        if (known != null && now >= known.millis && now - known.millis < FRESH_MILLIS) {
            return known;
        }
        var items = list(folder).items();
        var listed = new Spellings(new ConcurrentHashMap<>(), clock.millis());
        items.forEach(item -> listed.add(item.name()));
        spellings.put(folder, listed);
        return listed;
    }

    private boolean exists(Node folder, Name name) throws FsException {
        try {
            super.lookup(folder, name);
            return true;
        } catch (FsException e) {
            if (e.is(Errno.NOT_FOUND)) {
                return false;
            }
            throw e;
        }
    }

    /** Character by character, as those systems do: ß and ss stay different. */
    private static String fold(Name name) {
        var folded = new StringBuilder();
        name.text().codePoints().forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
        return folded.toString();
    }
}
