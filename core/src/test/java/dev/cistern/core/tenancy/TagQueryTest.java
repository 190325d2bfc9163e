package dev.cistern.core.tenancy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TagQueryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env:production region:{us-east,us-west} env:!sandbox | env=production region=us-west             | true
          env:production region:{us-east,us-west} env:!sandbox | env=production region=eu                  | false
          env:production region:{us-east,us-west} env:!sandbox | env=production env=sandbox region=us-east | false
          region:{ a , b }                                     | region=b                                  | true
          region:!{a, b}                                       | region=b                                  | false
          region:!{a, b}                                       | ssd                                       | true
          env:prod                                             | env=production                            | false
          ssd, env=prod                                        | ssd env=prod big                          | true
          ssd,env=prod                                         | ssd                                       | false
          env                                                  | env=prod                                  | false
          ' '                                                  | ssd                                       | true
          """)
  void selectsByEveryTerm(String query, String tags, boolean selected) {
    assertThat(TagQuery.parse(query).matches(Set.of(tags.split(" ", -1)))).isEqualTo(selected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env:         | a value or '{' at position 5
          env: prod    | a value or '{' at position 5
          :prod        | a tag or a key at position 1
          a env:{x,y   | ',' or '}' at position 11
          env:{x y}    | ',' or '}' at position 8
          env:{}       | a value at position 6
          env:{x,}     | a value at position 8
          env:!!x      | a value or '{' at position 6
          env:{x}b     | a space or a comma at position 8
          ssd,         | a tag or a key at position 5
          !ssd         | a tag or a key at position 1
          """)
  void saysWhereAMistakeIs(String query, String expected) {
    assertThatThrownBy(() -> TagQuery.parse(query)).hasMessage("expected " + expected);
  }

  @Test
  void refusesWhatIsTooLongOrCouldNotBeSelected() {
    assertThatThrownBy(() -> TagQuery.parse("a ".repeat(513))).hasMessageContaining("1024");
    for (String tag : List.of("", "a b", "a:b", "a=", "a=b=c", "x".repeat(64))) {
      assertThatThrownBy(() -> TagQuery.tag(tag), tag).isInstanceOf(IllegalArgumentException.class);
    }
  }
}
