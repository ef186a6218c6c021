{{- if .Values.metrics.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "belfry.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "belfry.labels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
{{- end }}
