{{/* The domain under which the pods of a role have their names. Takes (list $ role). */}}
{{- define "cistern.domain" -}}
{{- $root := index . 0 -}}
{{ $root.Release.Name }}-{{ index . 1 }}.{{ $root.Release.Namespace }}.svc
{{- end }}

{{/* Takes (list $ role). */}}
{{- define "cistern.selector" -}}
app.kubernetes.io/name: cistern
app.kubernetes.io/instance: {{ (index . 0).Release.Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "cistern.coordinators" -}}
{{- range $number := until (int .Values.coordinator.replicas) -}}
{{ if $number }},{{ end }}{{ $.Release.Name }}-coordinator-{{ $number }}.{{ include "cistern.domain" (list $ "coordinator") }}:9470
{{- end -}}
{{- end }}

{{/* The text of cistern.yaml. */}}
{{- define "cistern.config" -}}
{{- $_ := required "Set settings.zookeeper to the host:port of each ZooKeeper server" .Values.settings.zookeeper -}}
{{- $_ := required "Set settings.store, for example to s3://my-bucket/cistern" .Values.settings.store -}}
{{- if .Values.settings.secret }}{{ fail "Put the secret into existingSecret, not into settings" }}{{ end -}}
{{ toYaml .Values.settings }}
coordinators: {{ include "cistern.coordinators" . | quote }}
worker.drain-timeout: {{ int .Values.worker.drainSeconds }}s
{{- if .Values.tlsSecret }}
tls.trust: /etc/cistern/tls/ca.crt
tls.certificate: /etc/cistern/tls/tls.crt
tls.key: /etc/cistern/tls/tls.key
{{- end }}
{{- end }}
