apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-config
data:
  cistern.yaml: |
    {{- include "cistern.config" . | nindent 4 }}
