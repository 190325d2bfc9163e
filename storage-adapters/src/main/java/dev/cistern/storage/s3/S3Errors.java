package dev.cistern.storage.s3;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Turns the SDK's exceptions into messages that name the cause and the setting. */
final class S3Errors {
  private static final String NOT_A_LIST = "no list of objects";

  private final S3Config config;
  private final String keySettings;
  private final String regionSetting;
  private final String service;

  S3Errors(S3Config config, Settings settings) {
    this.config = config;
    this.keySettings =
        settings.nameOf(S3Config.ACCESS_KEY) + " and " + settings.nameOf(S3Config.SECRET_KEY);
    this.regionSetting = settings.nameOf(S3Config.REGION);
    this.service =
        config
            .endpoint()
            .map(endpoint -> endpoint + " (" + settings.nameOf(S3Config.ENDPOINT) + ")")
            .orElse("AWS");
  }

  static SdkException notS3() {
    return S3Exception.builder()
        .awsErrorDetails(AwsErrorDetails.builder().errorCode(NOT_A_LIST).build())
        .build();
  }

  SettingException noRegion(SdkException cause) {
    return config.location().unusable("no AWS region was found; set " + regionSetting, cause);
  }

  SettingException noCredentials(SdkException cause) {
    return config
        .location()
        .unusable("the AWS default chain has no credentials; set " + keySettings, cause);
  }

  /** Throws if the service's answer shows that a setting is wrong. */
  void blameSetting(SdkException failure) {
    Optional<String> mistake = mistake(failure);
    if (mistake.isPresent()) {
      throw config.location().unusable(mistake.get(), failure);
    }
  }

  IOException failed(String action, SdkException cause) {
    String reason = mistake(cause).orElseGet(() -> cause.getMessage() + ", at " + service);
    String message = "Cannot " + action + " in " + config.location() + ": " + reason;
    if (cause instanceof AbortedException) {
      InterruptedIOException interrupted = new InterruptedIOException(message);
      interrupted.initCause(cause);
      return interrupted;
    }
    return new IOException(message, cause);
  }

  private Optional<String> mistake(SdkException failure) {
    if (!(failure instanceof S3Exception answer) || answer.awsErrorDetails() == null) {
      return Optional.empty();
    }
    String code =
        Objects.requireNonNullElse(
            answer.awsErrorDetails().errorCode(), "HTTP " + answer.statusCode());
    String credentials =
        config.keys().isPresent()
            ? "the credentials in " + keySettings
            : "the credentials of the AWS default chain, used in the absence of " + keySettings;
    return Optional.ofNullable(
        switch (code) {
          case "NoSuchBucket", "InvalidBucketName" ->
              "there is no bucket '" + config.bucket() + "' at " + service;
          case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken" ->
              service + " refused " + credentials + " (" + code + ")";
          case "AccessDenied", "AllAccessDisabled", "HTTP 401", "HTTP 403" ->
              "access is denied to " + credentials;
          case "PermanentRedirect",
              "AuthorizationHeaderMalformed",
              "IllegalLocationConstraintException",
              "InvalidRegion" ->
              "the bucket is in another region; set %s (%s)"
                  .formatted(regionSetting, answer.awsErrorDetails().errorMessage());
          case "HTTP 404", "HTTP 405", NOT_A_LIST ->
              service + " does not answer like S3 (" + code + ")";
          default -> null;
        });
  }
}
