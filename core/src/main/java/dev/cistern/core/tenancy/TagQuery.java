package dev.cistern.core.tenancy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A choice of workers by their tags, in TagsQL. Terms are separated by spaces or commas, and all
 * must hold. A term is a tag, or {@code key:value}, {@code key:!value}, {@code key:{a,b}} or {@code
 * key:!{a,b}}, which are matched against tags written {@code key=value}.
 */
public final class TagQuery {
  public static final int MAX_LENGTH = 1024;
  public static final int MAX_TAGS_PER_WORKER = 64;

  private static final String WORD = "[\\w./-]";
  private static final Pattern NAME = Pattern.compile(WORD + "+");
  private static final Pattern TAG = Pattern.compile(WORD + "{1,63}(=" + WORD + "{1,63})?");

  private final String text;
  private final List<Term> terms;

  private record Term(Set<String> anyOf, boolean negated) {}

  private TagQuery(String text, List<Term> terms) {
    this.text = text;
    this.terms = terms;
  }

  /**
   * Empty text selects every worker.
   *
   * @throws IllegalArgumentException naming the position of the mistake, counted from 1
   */
  public static TagQuery parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("expected at most " + MAX_LENGTH + " characters");
    }
    return new TagQuery(text.strip().replaceAll("\\s+", " "), new Cursor(text).terms());
  }

  /** Returns the tag if a worker may carry it, and otherwise throws. */
  public static String tag(String text) {
    if (!TAG.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "a tag is a name or key=value, each 1 to 63 letters, digits or any of _ . / -");
    }
    return text;
  }

  /** Selects the workers that both select. */
  public TagQuery and(TagQuery other) {
    return new TagQuery(
        (text + " " + other.text).strip(),
        Stream.concat(terms.stream(), other.terms.stream()).toList());
  }

  public boolean selectsAll() {
    return terms.isEmpty();
  }

  public boolean matches(Set<String> tags) {
    for (Term term : terms) {
      if (Collections.disjoint(tags, term.anyOf()) != term.negated()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return text;
  }

  private static final class Cursor {
    private final String text;
    private int at;

    Cursor(String text) {
      this.text = text;
    }

    List<Term> terms() {
      List<Term> terms = new ArrayList<>();
      skipSpaces();
      boolean more = at < text.length();
      while (more) {
        terms.add(term());
        boolean spaced = skipSpaces();
        more = at < text.length();
        if (take(',')) {
          skipSpaces();
        } else if (more && !spaced) {
          throw expected("a space or a comma");
        }
      }
      return terms;
    }

    private Term term() {
      String key = name("a tag or a key");
      if (take('=')) {
        return new Term(Set.of(key + "=" + name("a value")), false);
      }
      if (!take(':')) {
        return new Term(Set.of(key), false);
      }
      boolean negated = take('!');
      if (!take('{')) {
        return new Term(Set.of(key + "=" + name("a value or '{'")), negated);
      }
      Set<String> anyOf = new HashSet<>();
      do {
        skipSpaces();
        anyOf.add(key + "=" + name("a value"));
        skipSpaces();
      } while (take(','));
      if (!take('}')) {
        throw expected("',' or '}'");
      }
      return new Term(anyOf, negated);
    }

    private String name(String role) {
      Matcher name = NAME.matcher(text).region(at, text.length());
      if (!name.lookingAt()) {
        throw expected(role);
      }
      at = name.end();
      return name.group();
    }

    private boolean take(char wanted) {
      boolean found = at < text.length() && text.charAt(at) == wanted;
      at += found ? 1 : 0;
      return found;
    }

    private boolean skipSpaces() {
      int start = at;
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      return at > start;
    }

    private IllegalArgumentException expected(String what) {
      return new IllegalArgumentException("expected " + what + " at position " + (at + 1));
    }
  }
}
