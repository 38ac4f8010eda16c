import java.io.BufferedReader;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Weka's side of j48.ts. For each pair of ARFF files (training, test) it prints J48's predictions and CPU time. */
public class J48Folds {
  static Instances read(String path) throws Exception {
    try (BufferedReader reader = new BufferedReader(new FileReader(path))) {
      Instances rows = new Instances(reader);
      rows.setClassIndex(rows.numAttributes() - 1);
      return rows;
    }
  }

  public static void main(String[] paths) throws Exception {
    for (int at = 0; at < paths.length; at += 2) {
      Instances train = read(paths[at]);
      Instances test = read(paths[at + 1]);
      long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      J48 tree = new J48();
      tree.buildClassifier(train);
      int[] predicted = new int[test.numInstances()];
      for (int row = 0; row < predicted.length; row++) predicted[row] = (int) tree.classifyInstance(test.instance(row));
      double ms = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e6;
      System.out.println("{\"ms\": " + ms + ", \"predicted\": " + Arrays.toString(predicted) + "}");
    }
  }
}
