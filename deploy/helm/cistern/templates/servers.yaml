{{- range $role, $ports := dict "coordinator" (list 9470 9480) "worker" (list 9471 9481) }}
{{- $name := printf "%s-%s" $.Release.Name $role }}
{{- $values := get $.Values $role }}
{{- $selector := include "cistern.selector" (list $ $role) }}
{{- $isWorker := eq $role "worker" }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $.Values.tlsSecret) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $selector | nindent 4 }}
spec:
  clusterIP: None
  # Servers must find each other before they are ready, and a worker serves reads while it leaves.
  publishNotReadyAddresses: true
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: rpc, port: {{ first $ports }}}
    - {name: http, port: {{ last $ports }}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $selector | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ int $values.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations:
        checksum/config: {{ include "cistern.config" $ | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ last $ports | quote }}
        prometheus.io/scheme: {{ lower $scheme }}
    spec:
      serviceAccountName: {{ $.Values.serviceAccountName | quote }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add 30 (ternary $.Values.worker.drainSeconds 0 $isWorker) }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 9470
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: {{ $role }}
          image: {{ printf "%s:%s" $.Values.image.repository (toString ($.Values.image.tag | default $.Chart.AppVersion)) | quote }}
          args: [{{ $role }}]
          envFrom:
            - secretRef:
                name: {{ required "Set existingSecret to a Secret that has CISTERN_SECRET" $.Values.existingSecret | quote }}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: CISTERN_{{ upper $role }}_ADVERTISED_HOST
              value: $(POD_NAME).{{ include "cistern.domain" (list $ $role) }}
          ports:
            - {name: rpc, containerPort: {{ first $ports }}}
            - {name: http, containerPort: {{ last $ports }}}
          startupProbe:
            httpGet: {path: /health, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /health, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /ready, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /opt/cistern/conf, readOnly: true}
            {{- if $.Values.tlsSecret }}
            - {name: tls, mountPath: /etc/cistern/tls, readOnly: true}
            {{- end }}
            {{- if $isWorker }}
            - {name: cache, mountPath: /var/cache/cistern}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $.Release.Name }}-config}
        {{- if $.Values.tlsSecret }}
        - name: tls
          secret: {secretName: {{ $.Values.tlsSecret | quote }}, defaultMode: 0440}
        {{- end }}
        {{- if $isWorker }}
        - name: cache
          {{- /* Helm merges a user's volume source into the default one. */}}
          {{- toYaml (omit $values.volume "emptyDir" | default $values.volume) | nindent 10 }}
        {{- end }}
{{- end }}
